import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { DAY_MS, exportOf, prompts, remember, writeSession } from './history.ts';

function homes() {
  return [sandbox(), sandbox()].map((box) => {
    const nda = box.repository('nda');
    box.git(nda, 'remote', 'add', 'origin', 'git@example.com:client/nda.git');
    return Object.assign(box, { nda });
  });
}

/** Returns a moment within the pause. */
async function keepOut(box) {
  await remember(box, 'A seed', {}, box.nda);
  await box.invoke('settings.update', { paused: true });
  const paused = Date.now();
  await box.invoke('settings.update', { excludedProjects: [box.nda], excludedHosts: ['codex'], historyDays: 7 });
  await box.invoke('settings.update', { paused: false });
  return paused;
}

function work(box, paused) {
  writeSession(box, 'paused', [['While paused', 'Yes.']], { start: paused - 1 });
  writeSession(box, 'excluded', [['Excluded', 'Yes.']], { cwd: box.nda });
  writeSession(box, 'old', [['Too old', 'Yes.']], { start: Date.now() - 8 * DAY_MS });
  writeSession(box, 'plain', [['Wanted', 'Yes.']]);
  return box.invoke('observer.once');
}

test('what the exporting home kept out is not read by the importing one', async () => {
  const [from, to] = homes();
  const paused = await keepOut(from);
  await to.invoke('settings.update', { excludedHosts: ['gemini'] });
  expect(await to.invoke('data.import', { path: await exportOf(from) })).toMatchObject({ problems: [] });
  await work(to, paused);
  expect(prompts(to)).toEqual(['Wanted']);
  expect((await to.invoke('settings.get')).excludedHosts).toEqual(['gemini', 'codex']);
});

test('what the importing home keeps out does not come in, and is counted', async () => {
  const [from, to] = homes();
  await work(from, await keepOut(to));
  const path = await exportOf(from);
  await to.invoke('settings.update', { excludedHosts: ['claude-code'] });
  expect(await to.invoke('data.import', { path })).toMatchObject({ imported: 0, keptOut: 4 });
  const [, other] = homes();
  await work(from, await keepOut(other));
  await other.invoke('data.import', { path: await exportOf(from) });
  expect(prompts(other)).toEqual(['Wanted']);
});

test("an export's own choices do not keep out the turns that it holds", async () => {
  const [from, to] = homes();
  await work(from, 0);
  const stored = prompts(from);
  await keepOut(from);
  await to.invoke('data.import', { path: await exportOf(from) });
  expect(prompts(to)).toEqual(stored);
});

test('retention is taken by a new home, and never deletes the turns of one in use', async () => {
  const [from, used, fresh] = [sandbox(), sandbox(), sandbox()];
  await from.invoke('settings.update', { turnRetentionDays: 30 });
  writeSession(used, 'old', [['Long ago', 'Yes.']], { start: Date.now() - 40 * DAY_MS });
  await used.invoke('observer.once');
  const path = await exportOf(from);
  for (const [box, taken] of [
    [used, false],
    [fresh, true],
  ]) {
    const { settings } = await box.invoke('data.import', { path });
    expect(settings).toEqual([{ name: 'turnRetentionDays', exported: 30, taken }]);
    expect((await box.invoke('settings.get')).turnRetentionDays).toBe(taken ? 30 : null);
  }
  expect(prompts(used)).toEqual(['Long ago']);
});
