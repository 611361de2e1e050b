import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY_MS, HOUR_MS } from '../../../core/base/system/time.ts';
import { sandbox } from '../../support/sandbox.ts';
import { addRecord, addTurn, failed } from './turns.ts';

test('stats add up by period, host, model and project, with streaks in local days', async () => {
  const box = sandbox();
  const noon = new Date(2026, 5, 20, 12).getTime();
  box.clock.offset = noon - Date.now();
  for (const days of [2, 9, 10, 11, 12, 400]) addTurn(box, { started_at: noon - days * DAY_MS, model: 'old' });
  addTurn(box, { started_at: noon - 20 * HOUR_MS, host: 'pi', model: 'new', outcome: 'aborted', input_tokens: 7 });
  addTurn(box, { started_at: noon - HOUR_MS, cwd: box.repository('other'), verification: 'passed' });

  const week = await box.invoke('insights.stats', { period: '7d' });
  expect(Object.values(week.periods).map(({ turns }) => turns)).toEqual([0, 1, 2, 6, 7]);
  expect(week.totals).toMatchObject({ outcomes: { success: 1, aborted: 1 }, tokens: { input: 107, output: 20 } });
  expect(week.byModel.map(({ model }) => model).sort()).toEqual(['new', 'old']);
  expect(week.streak).toEqual({ current: 2, longest: 4, activeDays: 7 });
  expect([week.days.length, week.days.at(-1)]).toEqual([6, { date: '2026-06-19', turns: 1, tokens: 17 }]);
  expect(await box.invoke('insights.stats', { all: true })).toMatchObject({
    byHost: [{ host: 'codex', turns: 7 }, { host: 'pi' }],
    byProject: [{ project: 'shop-api' }, { project: 'other', verification: { passed: 1 } }],
    streak: { current: 3 },
  });
  expect((await box.run(['stats', '--all'])).stdout).toContain('Codex\t7\t7\t0\t0\t1 of 1\t700\t70');
});

test('routing wants enough similar, checked turns, and weighs the size of the sample', async () => {
  const box = sandbox();
  const route = async () => (await box.invoke('task.route', { task: 'fix the flaky login test' })).recommendation;
  addRecord(box, 'gemini', 'Fix the billing export', 9, 9);
  addRecord(box, 'pi', 'The login test is flaky', 4, 4);
  for (let at = 0; at < 9; at++) addTurn(box, { host: 'hermes', prompt: 'Fix the flaky login test' });
  expect(await route()).toEqual({ agent: null, sampleSize: 4, reason: expect.stringContaining('not enough evidence') });
  addRecord(box, 'pi', 'The login test is flaky', 1, 1);
  expect((await route()).agent).toBe('pi');
  addRecord(box, 'codex', 'Flaky login tests again', 27, 30);
  expect(await route()).toMatchObject({ agent: 'codex', sampleSize: 35 });
});

test('only a passing check, by the agent that recalled, soon afterwards, makes a claim', async () => {
  const box = sandbox();
  await box.invoke('memory.record', { content: 'Webhook retries need backoff' }, { host: 'codex' });
  const recall = (host) => box.invoke('memory.search', { query: 'webhook' }, { door: 'mcp', host, sessionId: host });
  const claims = async () => (await box.invoke('experience.list')).records;
  const turn = (host, more) => addTurn(box, { host, session_id: host, verification: 'passed', ...more });
  await recall('codex');
  await recall('pi');
  turn('codex');
  turn('gemini');
  turn('pi', { verification: 'stale' });
  turn('pi', { session_id: 'another' });
  turn('pi', { started_at: Date.now() - HOUR_MS });
  turn('pi', { started_at: Date.now() + 2 * HOUR_MS });
  expect(await claims()).toEqual([]);

  turn('pi');
  await recall('pi');
  const [claim, ...others] = await claims();
  expect([claim.targetAgent, others]).toEqual(['pi', []]);
  await box.invoke('experience.dismiss', { id: claim.id });
  expect(await claims()).toEqual([]);

  await box.invoke('experience.reopen', { id: claim.id });
  expect(await claims()).toEqual([claim]);
  await box.invoke('experience.confirm', { id: claim.id });
  await box.invoke('experience.reopen', { id: claim.id });
  expect(await claims()).toEqual([claim]);
});

test('a digest misses no turn that is read late or ends later, and repeats none', async () => {
  const box = sandbox();
  const digest = async (input) => (await box.invoke('traces.digest', input)).events.map(({ event_type }) => event_type);
  const change = (id) =>
    box.mio.store.write('turns', () =>
      box.mio.store.run("UPDATE turns SET outcome = 'success', updated_at = ? WHERE id = ?", box.machine.now(), id),
    );
  await box.invoke('traces.subscribe', { ttlDays: 2 });
  await box.invoke('traces.subscribe', { topic: 'LOCKED', ttlDays: 2 });
  const id = addTurn(box, { outcome: 'unfinished', steps: [failed('make', 'Error: locked')] });
  expect(await digest()).toEqual(['error']);
  box.clock.offset += HOUR_MS;
  change(id);
  addTurn(box, { started_at: Date.now() - 9 * DAY_MS, steps: [failed('make', 'Error: full')] });
  box.clock.offset += HOUR_MS;
  expect(await digest({ eventTypes: ['error'] })).toEqual(['error']);
  expect(await digest()).toEqual(['task_outcome', 'task_outcome']);
  change(id);
  expect(await digest()).toEqual([]);
  box.clock.offset += 2 * DAY_MS;
  expect((await box.invoke('traces.digest')).subscriptionCount).toBe(0);
});

test('suggestions name a recurring error, duplicates and a silent host, the most pressing first', async () => {
  const box = sandbox();
  const kinds = async () => (await box.invoke('evolution.suggest')).suggestions.map(({ kind }) => kind);
  const refused = (host) => failed('npm test', `Error: connect ECONNREFUSED 172.18.0.${host}:5432`);
  addTurn(box, { steps: [refused(2), refused(2), failed('tsc', 'error TS2345: wrong argument')] });
  expect(await kinds()).toEqual([]);
  addTurn(box, { steps: [refused(3)], session_id: 'second' });
  addTurn(box, { steps: [refused(4)], session_id: 'second' });
  expect((await box.invoke('insights.errors')).errors).toMatchObject([{ count: 3, sessions: 2, command: 'npm test' }]);

  for (const last of ['here', 'today']) {
    await box.invoke('memory.record', { content: `Start the local database before running any test ${last}` });
  }
  for (const folder of ['.pi/agent', '.codex', '.gemini']) box.write(`${folder}/settings.json`, '{}');
  const { store } = box.mio;
  store.write('hosts', () => {
    // Only the first is silent: the second has called, the third is new, and the last has left the machine.
    for (const [host, time] of Object.entries({ pi: 0, codex: 0, gemini: Date.now(), workbuddy: 0 }))
      store.run('INSERT INTO host_installs (host, approve, installed_at) VALUES (?, 1, ?)', host, time);
    store.run("INSERT INTO host_sightings VALUES ('codex', 'mcp', ?)", Date.now());
  });
  expect(await kinds()).toEqual(['recurring-error', 'silent-host', 'duplicates']);
});

test("diff shows only the session's files, and leaves the repository as it was", async () => {
  const box = sandbox();
  const write = (name, text) => box.write(join(box.project, name), text);
  for (const name of ['a b.ts', 'gone.ts', 'same.ts', 'other.ts', '[x].ts', 'x.ts']) write(name, 'one\n');
  write('.gitignore', 'local.cfg\n');
  box.git(box.project, 'add', '.');
  box.git(box.project, 'commit', '-m', 'Add files');
  for (const name of ['a b.ts', 'other.ts', 'x.ts', '新.ts']) write(name, 'two\nthree\n');
  write('local.cfg', 'private\n');
  rmSync(join(box.project, 'gone.ts'));
  utimesSync(join(box.project, 'same.ts'), 1, 1);
  addTurn(box, { files: ['a b.ts', 'gone.ts', 'same.ts', '[x].ts'] });
  addTurn(box, { files: ['a b.ts', '新.ts', 'local.cfg', join(box.home, 'notes.md')] });
  const index = () => readFileSync(join(box.project, '.git/index'), 'hex');
  const before = index();

  const diff = await box.json(['diff']);
  expect(diff.files.map((file) => Object.values(file))).toEqual([
    ['[x].ts', 'unchanged', 0, 0],
    ['a b.ts', 'modified', 2, 1],
    ['gone.ts', 'deleted', 0, 1],
    ['local.cfg', 'untracked', 1, 0],
    ['same.ts', 'unchanged', 0, 0],
    ['新.ts', 'untracked', 2, 0],
    [join(box.home, 'notes.md'), 'outside', null, null],
  ]);
  expect(diff.patch).toContain('+++ b/新.ts');
  expect(diff.patch).not.toMatch(/other\.ts|private/);
  expect(index()).toBe(before);
  expect((await box.invoke('insights.diff', { sessionId: 'session-1', ref: 'HEAD~1' })).files[1].status).toBe('added');
  expect((await box.json(['diff', 'session-'])).sessionId).toBe('session-1');
  await expect(box.invoke('insights.diff', { ref: '--output=x' })).rejects.toThrow('is not a branch');
  await expect(box.invoke('insights.diff', { sessionId: 'none' })).rejects.toThrow('no session');
});

test('diff shows what a session has committed, and works before the first commit', async () => {
  const box = sandbox();
  const started_at = Date.now() + HOUR_MS;
  const start = box.git(box.project, 'rev-parse', '--short', 'HEAD');
  box.write(join(box.project, 'cart.ts'), 'one\n');
  addTurn(box, { files: ['cart.ts'], started_at });
  expect(await box.invoke('insights.diff')).toMatchObject({ ref: 'HEAD', files: [{ status: 'untracked' }] });
  box.git(box.project, 'add', '.');
  const env = { ...box.env, GIT_COMMITTER_DATE: new Date(started_at + HOUR_MS).toISOString() };
  const author = ['-c', 'user.name=dev', '-c', 'user.email=dev@example.com'];
  execFileSync('git', [...author, 'commit', '-m', 'Add the cart'], { cwd: box.project, env });
  const committed = await box.invoke('insights.diff');
  expect(committed).toMatchObject({ ref: String(start).trim(), files: [{ status: 'added', added: 1 }] });
  expect((await box.invoke('insights.diff', { ref: 'HEAD' })).files).toMatchObject([{ status: 'unchanged' }]);
  box.git(box.project, 'checkout', '--orphan', 'fresh');
  expect(await box.invoke('insights.diff')).toMatchObject({ ref: 'HEAD', files: [{ status: 'added' }] });
});
