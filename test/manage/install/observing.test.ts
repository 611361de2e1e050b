import { expect, test } from 'vitest';
import { claudeSession, storedTurns } from '../../memory/observer/samples.ts';
import { sandbox } from '../../support/sandbox.ts';

function work(box, prompt) {
  const session = claudeSession(box);
  session.write(session.turn(prompt));
}

const prompts = async (box) => (await storedTurns(box)).map(({ title }) => title);

test.each(['cli', 'window'])('an install from the %s leaves observing off, and says so', async (door) => {
  const box = sandbox();
  work(box, 'Private');
  await box.invoke('settings.update', { onboarded: true, observing: false });
  const result = await box.invoke('hosts.install', { host: 'claude-code' }, { door });
  expect(result).toMatchObject({ observer: { running: false, started: false } });
  expect(result.nextSteps).toContainEqual(expect.stringContaining('Observing is off'));
  expect(await box.invoke('settings.get')).toMatchObject({ observing: false });
  expect(await prompts(box)).toEqual([]);
});

test('an install chooses its own host alone, and from the first-run page none', async () => {
  const box = sandbox();
  work(box, 'Private');
  await box.invoke('hosts.install', { host: 'pi' }, { door: 'window' });
  expect((await box.invoke('settings.get')).chosenHosts).toEqual([]);
  await box.invoke('hosts.install', { host: 'codex' });
  expect((await box.invoke('settings.get')).chosenHosts).toEqual(['codex']);
  expect(await prompts(box)).toEqual([]);
});

test('removing Mio from every host in the window ends the reading, until the next install', async () => {
  const box = sandbox();
  work(box, 'Before');
  await box.invoke('hosts.install', { host: 'claude-code' });
  await box.invoke('hosts.uninstallAll', {}, { door: 'window' });
  work(box, 'After');
  expect(await box.invoke('observer.status')).toMatchObject({ running: false, waiting: true });
  // Another host's install sets the runtime reading, and this one's transcripts stay unread.
  await box.invoke('hosts.install', { host: 'codex' });
  await box.invoke('observer.once', { rescan: true });
  expect(await prompts(box)).toEqual(['Before']);
  await box.invoke('hosts.install', { host: 'claude-code' });
  expect(await prompts(box)).toEqual(['Before', 'After']);
});
