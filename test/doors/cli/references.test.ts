import { expect, test } from 'vitest';
import { idleAgent, turn } from '../../supervision/wakes/agents.ts';
import { sandbox } from '../../support/sandbox.ts';

test('--project chooses whose session gets a loop or a goal', async () => {
  const box = sandbox();
  idleAgent(box, 'claude-code', 'in-shop');
  idleAgent(box, 'claude-code', 'in-blog', box.repository('blog'));
  for (const words of [
    ['loop', 'start', '--every', '1h', 'Check CI'],
    ['goal', 'start', 'Pass the tests'],
  ]) {
    expect(await box.json([...words, '--project', 'blog'])).toMatchObject({ sessionId: 'in-blog' });
  }
});

test('--session takes the beginning of an id, as the board shows it', async () => {
  const box = sandbox();
  await box.invoke('memory.record', { content: 'Prices are stored in cents', pinned: true });
  const sessionId = '944f355c-07be-4c1d-9a2f-3f9a1c07be52';
  turn(box, idleAgent(box, 'claude-code', sessionId));
  expect((await box.json(['turns', '--session', '944f355c-07be'])).turns).toMatchObject([{ sessionId }]);
  expect((await box.json(['injections', '--session', '944f355c-07be'])).sessions).toMatchObject([{ sessionId }]);
});
