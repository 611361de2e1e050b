import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jobFiles, readEnding } from '../../../core/supervision/jobs/files.ts';
import { getJobRow } from '../../../core/supervision/jobs/rows.ts';
import { START_MS } from '../../../core/supervision/jobs/run.ts';
import { endedByReboot } from '../../../core/supervision/stacks/lost.ts';
import { planStack } from '../../../core/supervision/stacks/plan.ts';
import { findStack, saveStack } from '../../../core/supervision/stacks/rows.ts';
import { isAlive } from '../../support/sandbox.ts';
import { isPosix } from '../jobs/support.ts';
import { AGENT, PERSON, stackBox, variablesAt } from './support.ts';

const STACK = `processes:
  worker: {command: echo worker >> starts; echo on; sleep 300, after: api, ready: {line: on}}
  api: {command: sleep 0.2; echo api >> starts; node server.cjs, port: auto}
`;

/** Ends the runtime and then the jobs' process groups. */
async function shutDown(box, jobs, signal) {
  await box.stopRuntime();
  const roots = jobs.map(({ id }) => getJobRow(box.mio.store, id).root_pid);
  for (const root of roots) process.kill(-root, signal);
  await expect.poll(() => [...roots, ...jobs.map(({ pid }) => pid)].some(isAlive)).toBe(false);
}

describe.runIf(isPosix)('coming back', () => {
  test('a start that was killed before it spawned does not pass for running with the next', async () => {
    const box = stackBox({ Procfile: 'worker: sleep 300\n' });
    const named = { name: 'solo', command: 'sleep 300' };
    const call = { mio: box.mio, invoke: box.invoke, caller: { door: 'cli', cwd: box.project, env: box.env } };
    const plan = await planStack(call, findStack(call, {}), []);
    const { ticket } = await box.invoke('stacks.authorize', {
      id: plan.id,
      file: plan.file,
      processes: plan.processes,
    });
    saveStack(box.mio, plan);
    await box.invoke('stacks.prepare', { ticket, name: 'worker' });
    await box.invoke('jobs.prepare', named);

    const retries = Promise.all([box.up(), box.invoke('jobs.start', named)]);
    box.clock.offset += START_MS;
    const [{ jobs }, solo] = await retries;
    expect([...jobs, solo].map(({ pid }) => isAlive(pid ?? Number.NaN))).toEqual([true, true]);
  });

  test('a new runtime does not wait anew for a start that was killed', async () => {
    const box = stackBox({});
    const { id } = await box.invoke('jobs.prepare', { command: 'sleep 300' });
    await shutDown(box, [], 'SIGKILL');
    box.clock.offset += START_MS;
    box.startRuntime();
    expect(await box.invoke('jobs.get', { id })).toMatchObject({ status: 'lost' });
  });

  test('lost jobs return in order, on their ports and with their variables', async () => {
    const box = stackBox({ 'mio.yaml': STACK });
    const { jobs } = await box.up([], { env: { ...box.env, MODE: 'first', SSH_AUTH_SOCK: '/old' } });
    const plain = await box.invoke('jobs.start', { command: 'sleep 300' });
    await box.invoke('jobs.stop', { id: (await box.invoke('jobs.start', { command: 'sleep 301' })).id });
    await shutDown(box, [...jobs, plain], 'SIGKILL');
    box.startRuntime();
    const elsewhere = { cwd: box.repository('other') };
    expect(await box.invoke('jobs.restartLost', {}, elsewhere)).toMatchObject({ jobs: [], elsewhere: 3 });
    expect((await box.invoke('jobs.lost', {}, { door: 'window' })).jobs).toHaveLength(3);
    const back = await box.invoke(
      'jobs.restartLost',
      {},
      { env: { ...box.env, MODE: 'second', PORT: '1', SSH_AUTH_SOCK: '/new' } },
    );
    expect(back.jobs.map(({ id, status }) => [id, status])).toEqual(
      [jobs[1], jobs[0], plain].map(({ id }) => [id, 'running']),
    );
    expect(box.read('starts')).toBe('api\nworker\napi\nworker\n');
    expect(await variablesAt(jobs[1].url)).toMatchObject({ MODE: 'first', SSH_AUTH_SOCK: '/new' });
    expect((await box.invoke('jobs.restartLost')).jobs).toEqual([]);
  });

  test("an orderly shutdown's TERM counts as a reboot, until the stack is taken down", async () => {
    const box = stackBox({ Procfile: 'worker: sleep 300' });
    const { jobs } = await box.up();
    await shutDown(box, jobs, 'SIGTERM');
    const bootedAt = readEnding(jobFiles(box.machine, jobs[0].id)).at + 30_000;
    box.clock.offset = 60_000;
    box.startRuntime();
    expect(await box.invoke('jobs.wait', { id: jobs[0].id })).toMatchObject({ status: 'exited' });
    expect(endedByReboot(box.mio, bootedAt)).toMatchObject([{ name: 'worker' }]);
    expect(endedByReboot(box.mio, bootedAt - 60_000)).toEqual([]);
    await box.invoke('stacks.down');
    expect(endedByReboot(box.mio, bootedAt)).toEqual([]);
  });

  test('a finished job runs again with its secret and its variables, which the database never holds', async () => {
    const box = stackBox();
    const token = `ghp_${'a1B2'.repeat(9)}`;
    const withMode = (MODE) => ({ env: { ...box.env, MODE } });
    const { id } = await box.invoke('jobs.start', { command: `echo ${token} $MODE > out` }, withMode('own-value'));
    async function again(input) {
      await box.invoke('jobs.wait', { id });
      const { environment } = await box.invoke('jobs.restart', { id, ...input }, withMode('callers-value'));
      await box.invoke('jobs.wait', { id });
      return [environment, box.read('out')];
    }
    expect(await again({})).toEqual(['kept', `${token} own-value\n`]);
    expect(await again({ freshEnv: true })).toEqual(['caller', `${token} callers-value\n`]);
    const database = box.mio.store.db.serialize();
    expect([token, 'own-value'].filter((text) => database.includes(text))).toEqual([]);
    rmSync(jobFiles(box.machine, id).spec);
    await expect(again({})).rejects.toThrow('no longer kept');
  });

  test('at login a stack runs what the user marked, whatever its files or an agent have said since', async () => {
    const task = (word) => `processes:\n  t: {command: echo ${word} $MODE > out, ready: {exit: 0}}`;
    const box = stackBox({ 'mio.yaml': task('marked') });
    await expect(box.invoke('stacks.setAtLogin', { atLogin: true })).rejects.toMatchObject({ code: 'denied' });
    await box.invoke('stacks.setAtLogin', { atLogin: true }, { ...PERSON, env: { ...box.env, MODE: 'mine' } });
    box.write('mio.yaml', task('edited'));
    await box.up([], AGENT);
    await box.invoke('stacks.login');
    expect(box.read('out')).toBe('marked mine\n');
    await box.invoke('stacks.setAtLogin', { atLogin: false });
    expect(readdirSync(join(box.mioHome, 'stacks'))).toEqual([]);
    expect((await box.invoke('stacks.login')).jobs).toEqual([]);
  });

  test('forgetting its project takes a marked stack with it', async () => {
    const box = stackBox({ Procfile: 'web: true' });
    const { projectId } = await box.invoke('stacks.setAtLogin', { atLogin: true }, PERSON);
    expect((await box.run(['forget', projectId])).stderr).toBe('');
    expect([await box.stack(), readdirSync(join(box.mioHome, 'stacks'))]).toEqual([undefined, []]);
  });

  test('a stack that cannot start at login is an event', async () => {
    const box = stackBox({ Procfile: 'web: no-such-server' });
    const { id } = await box.invoke('stacks.setAtLogin', { atLogin: true }, PERSON);
    await box.invoke('stacks.login');
    expect(box.events(id)).toMatchObject([
      { type: 'failed', summary: expect.stringContaining('"no-such-server" was not found') },
    ]);
    expect((await box.invoke('wakes.inbox')).messages).toEqual([]);
  });
});
