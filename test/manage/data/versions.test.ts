import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recordEvent } from '../../../core/supervision/events/record-event.ts';
import { addTurn } from '../../memory/recall/history.ts';
import { sandbox } from '../../support/sandbox.ts';

async function send(from, to) {
  const { path } = await from.invoke('data.export', { path: join(from.home, 'all.jsonl'), overwrite: true });
  await to.invoke('data.import', { path });
}

test('a later confirmation or registration reaches a store that has the earlier one, and never the reverse', async () => {
  const [laptop, desktop] = [sandbox(), sandbox()];
  const note = await laptop.invoke('memory.record', { content: 'Refunds go through the gateway' });
  const agents = { sourceAgent: 'codex', targetAgent: 'pi', experienceId: note.id };
  const verdict = { reuse: true, behaviorChanged: false, outcomeImproved: true };
  const { id } = (await laptop.invoke('experience.reuse', { ...agents, ...verdict })).evidence;
  laptop.mio.store.write([], () => laptop.mio.store.run("UPDATE reuses SET source = 'auto_claim'"));
  await laptop.invoke('agent.register', { agentId: 'bot' });
  await send(laptop, desktop);

  laptop.clock.offset += 1000;
  await laptop.invoke('experience.confirm', { id });
  await laptop.invoke('agent.register', { agentId: 'bot', capabilities: ['sql'] });
  await send(desktop, laptop);
  await send(laptop, desktop);
  for (const { invoke, mio } of [laptop, desktop]) {
    expect((await invoke('experience.list', { all: true })).records).toMatchObject([{ id, confirmed: true }]);
    expect((await invoke('agent.list')).agents).toMatchObject([{ capabilities: ['sql'] }]);
    expect(mio.store.all('SELECT reuse_count FROM notes')).toEqual([{ reuse_count: 1 }]);
  }
});

test("forgetting a session takes the events that quote its goal, and leaves another's", async () => {
  const box = sandbox();
  const { store } = box.mio;
  addTurn(box, { prompt: 'Plan the merger' });
  const { session_id: session } = store.get('SELECT session_id FROM turns');
  for (const id of [session, 'another']) {
    store.write([], () =>
      store.run(
        `INSERT INTO goals (id, host, session_id, objective, max_turns, status, created_at, updated_at)
         VALUES (?, 'codex', ?, 'Merge', 1, 'blocked', 0, 0)`,
        ...[`goal_${id}`, id],
      ),
    );
    const source = { source: 'goal', sourceId: `goal_${id}`, sourceName: 'Merge', projectId: null };
    recordEvent(box.mio, { ...source, type: 'failed', text: 'The goal is blocked.', episode: 'failed' });
  }
  await box.invoke('data.forget', { ids: [session] });
  expect((await box.invoke('events.list')).events).toMatchObject([{ sourceId: 'goal_another' }]);
  expect((await box.invoke('episodes.list')).episodes).toMatchObject([{ sourceId: 'goal_another' }]);
});
