import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ensureRuntime } from '../../../core/base/socket/launch.ts';
import { MIO } from '../../support/sandbox.ts';
import { jobsInProcess } from '../jobs/in-process.ts';
import { gate, isPosix, jobBox } from '../jobs/support.ts';

const AGENT = { door: 'mcp', host: 'codex', sessionId: 's1' };
const WINDOW = { door: 'window', cwd: null };
const TERMINAL = { door: 'cli', terminal: true };
const OWN_PIDS = ['--map-root-user', '--pid', '--fork', '--mount-proc'];
const canUnshare = spawnSync('unshare', [...OWN_PIDS, 'true']).status === 0;
const touch = { argv: ['touch', 'made'] };

async function openApp(box) {
  const connection = await ensureRuntime(box.machine);
  const caller = { ...WINDOW, env: {} };
  connection.call({ operation: 'approvals.attend', input: {}, caller }).catch(() => {});
  await connection.call({ operation: 'runtime.info', input: {}, caller });
  box.onDispose(() => connection.close());
}

async function question(box) {
  await expect.poll(async () => (await box.invoke('approvals.list')).approvals).toHaveLength(1);
  return (await box.invoke('approvals.list')).approvals[0];
}

const decisions = async (box) => (await box.invoke('audit.list')).entries.map(({ decision }) => decision).reverse();

describe.runIf(isPosix)('the commands setting', () => {
  test('off refuses agents at every door, restarts included, and never the user', async () => {
    const box = jobBox();
    const { id } = await box.launch({ argv: ['sleep', '300'] }, AGENT);
    await box.invoke('settings.update', { commands: 'off' });
    for (const caller of [AGENT, { door: 'cli' }, { door: 'dashboard' }, { ...TERMINAL, host: 'gemini' }]) {
      await expect(box.launch(touch, caller)).rejects.toMatchObject({ code: 'denied' });
    }
    await expect(box.invoke('jobs.restart', { id }, AGENT)).rejects.toMatchObject({ code: 'denied' });
    expect(await box.get(id)).toMatchObject({ status: 'running', restarts: 0 });
    expect(existsSync(join(box.project, 'made'))).toBe(false);
    await box.launch(touch, TERMINAL);
    await box.launch({ ...touch, cwd: box.project }, WINDOW);
    expect(await decisions(box)).toEqual(['allowed', ...Array(5).fill('refused'), 'allowed', 'allowed']);
  });

  test('deny patterns see argv, every line of a script and the end of a long one', async () => {
    const box = jobBox();
    await box.invoke('settings.update', { denyPatterns: ['^touch +made', 'mkdir\\s+secret'] });
    for (const input of [
      touch,
      { command: 'true\ntouch made' },
      { command: 'cd . && env A=1 /usr/bin/touch "made"' },
      { command: 'echo "$(touch made)"' },
      { argv: ['sh', '-c', 'touch made'] },
      { command: `true ${'x'.repeat(9000)}; mkdir secret` },
    ]) {
      await expect(box.launch(input, AGENT)).rejects.toThrow('deny pattern');
    }
    expect(await box.launch({ argv: ['touch', 'other'] }, AGENT)).toMatchObject({ existing: false });
  });

  test('a restart after a failure obeys the settings of that moment', async () => {
    const box = jobBox();
    const { id } = await box.launch({ command: `${gate('go')}; exit 1`, restartOnFailure: true }, AGENT);
    await box.invoke('settings.update', { commands: 'off' });
    box.open('go');
    expect(await box.ended(id)).toMatchObject({ exitCode: 1, restarts: 0 });
    expect((await box.log(id)).at(-1)).toContain('Not restarted');
  });

  test('ask is refused when nobody can answer, and an agent cannot stand in for the user', async () => {
    const box = jobBox();
    await box.invoke('settings.update', { commands: 'ask' });
    await expect(box.launch(touch, AGENT)).rejects.toThrow('nobody can give it');
    expect((await box.json(['approvals', '--watch'])).error.code).toBe('denied');
  });

  test('ask waits for the user, whose answer serves once', async () => {
    const box = jobBox();
    await box.invoke('settings.update', { commands: 'ask' });
    await openApp(box);
    const starting = box.launch(touch, AGENT);
    const { id, command, host } = await question(box);
    expect([command, host]).toEqual(['touch made', 'codex']);
    expect(box.events(id)).toMatchObject([{ type: 'approval', text: 'Codex asks to run: touch made' }]);
    for (const caller of [AGENT, { door: 'cli' }, { door: 'dashboard' }]) {
      await expect(box.invoke('approvals.answer', { id, approve: true }, caller)).rejects.toMatchObject({
        code: 'denied',
      });
    }
    expect(existsSync(join(box.project, 'made'))).toBe(false);
    await box.invoke('approvals.answer', { id, approve: true }, WINDOW);
    await box.ended((await starting).id);
    expect(existsSync(join(box.project, 'made'))).toBe(true);

    const again = box.launch(touch, AGENT).catch(({ message }) => message);
    await box.invoke('approvals.answer', { id: (await question(box)).id, approve: false }, TERMINAL);
    expect(await again).toContain('rejected');
    expect(await decisions(box)).toEqual(['approved', 'rejected']);
  });

  test('ask covers starting, changing and resuming a check', async () => {
    const box = jobBox();
    await box.invoke('settings.update', { commands: 'ask' });
    await openApp(box);
    async function answered(approve, name, input) {
      const calling = box.invoke(name, input, AGENT).catch((error) => error);
      const request = await question(box);
      await box.invoke('approvals.answer', { id: request.id, approve }, WINDOW);
      return { asked: `${request.purpose}: ${request.command}`, result: await calling };
    }
    const denied = { code: 'denied' };
    expect(await answered(false, 'watches.check', { command: 'touch made' })).toMatchObject({ result: denied });
    const { id } = (await answered(true, 'watches.check', { command: 'false' })).result;
    expect(await answered(false, 'watches.update', { id, command: 'touch made' })).toMatchObject({
      asked: 'check: touch made',
      result: denied,
    });
    await box.invoke('watches.pause', { id }, AGENT);
    expect(await answered(false, 'watches.resume', { id })).toMatchObject({ asked: 'check: false', result: denied });
    expect((await box.invoke('watches.list')).watches).toMatchObject([{ id, target: 'false', lifecycle: 'paused' }]);
    expect(existsSync(join(box.project, 'made'))).toBe(false);
  });

  test('a check typed inside a sandbox needs approval, and a job, which stays inside, does not', async () => {
    const box = jobBox();
    const sandboxed = { door: 'cli', confinement: 'another' };
    const check = () => box.invoke('watches.check', { command: 'touch made' }, sandboxed);
    await expect(check()).rejects.toThrow('outside the sandbox');
    expect(existsSync(join(box.project, 'made'))).toBe(false);
    await box.launch({ argv: ['true'] }, sandboxed);
    expect(await box.json(['watch', 'check', 'true'])).toMatchObject({ lifecycle: 'active' });
    await openApp(box);
    const checking = check();
    await box.invoke('approvals.answer', { id: (await question(box)).id, approve: true }, WINDOW);
    await checking;
    expect(await decisions(box)).toEqual(['refused', 'allowed', 'allowed', 'approved']);
  });

  test.runIf(canUnshare)("a sandbox is seen even when the caller's pid in it names the runtime outside", async () => {
    const box = jobBox();
    const { pid } = await box.json(['runtime', 'start']);
    const script = `echo ${pid - 1} > /proc/sys/kernel/ns_last_pid; "$@"; exit $?`;
    const mio = [process.execPath, MIO, 'watch', 'check', 'touch made'];
    const options = { cwd: box.project, env: box.env, encoding: 'utf8' };
    const { stderr } = spawnSync('unshare', [...OWN_PIDS, 'sh', '-c', script, 'sh', ...mio], options);
    expect(stderr).toContain('outside the sandbox');
  });

  test('a question outlasts its call for ten minutes, and so does an approval that nobody took', async () => {
    const box = jobsInProcess();
    await box.invoke('settings.update', { commands: 'ask' });
    const app = new AbortController();
    void box.invoke('approvals.attend', {}, WINDOW, app.signal).catch(() => {});
    onTestFinished(() => {
      vi.useRealTimers();
      app.abort();
    });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
    async function askAndLeave() {
      const call = new AbortController();
      const starting = box.invoke('jobs.start', touch, AGENT, call.signal).catch(() => {});
      const { id } = await question(box);
      call.abort();
      await starting;
      return id;
    }
    const approve = (id) => box.invoke('approvals.answer', { id, approve: true }, WINDOW);

    const unanswered = await askAndLeave();
    expect((await question(box)).reason).toContain('has stopped waiting');
    vi.advanceTimersByTime(10 * 60_000);
    await expect(approve(unanswered)).rejects.toThrow('already expired');
    expect((await approve(await askAndLeave())).reason).toContain('nothing has happened yet');
    vi.advanceTimersByTime(10 * 60_000);
    await approve(await askAndLeave());
    expect(existsSync(join(box.project, 'made'))).toBe(false);
    expect(await box.invoke('jobs.start', touch, AGENT)).toMatchObject({ existing: false });
    expect(await decisions(box)).toEqual(['expired', 'approved', 'approved']);
    expect((await box.invoke('audit.list', { limit: 2 })).entries).toMatchObject([
      { reason: expect.stringContaining('went ahead') },
      { reason: expect.stringContaining('nothing happened') },
    ]);
    expect(box.events(unanswered)).toMatchObject([{ read: false, data: { decision: 'expired' } }]);
  });

  test('a browser keeps a request waiting, can refuse it, and takes its own along when it goes', async () => {
    const box = jobsInProcess();
    await box.invoke('settings.update', { commands: 'ask' });
    const [browser, page] = [{ door: 'dashboard' }, new AbortController()];
    void box.invoke('approvals.attend', {}, browser, page.signal).catch(() => {});
    const agents = box.invoke('jobs.start', touch, AGENT).catch(({ message }) => message);
    const { id } = await question(box);
    await box.invoke('approvals.answer', { id, approve: false }, browser);
    expect(await agents).toContain('rejected');
    expect(box.events(id)).toMatchObject([{ read: true, data: { decision: 'rejected' } }]);

    const own = box.invoke('jobs.start', touch, browser, page.signal).catch(() => {});
    await question(box);
    page.abort();
    await own;
    expect(await decisions(box)).toEqual(['rejected', 'expired']);
  });

  test('ask refuses a command that redaction would partly hide from the user', async () => {
    const box = jobBox();
    await box.invoke('settings.update', { commands: 'ask' });
    await openApp(box);
    await expect(box.launch({ command: 'API_SECRET="abc1$(touch made)" true' }, AGENT)).rejects.toThrow(
      'whole command',
    );
  });

  test('a question does not outlive its runtime', async () => {
    const box = jobBox();
    await box.invoke('settings.update', { commands: 'ask' });
    await openApp(box);
    const starting = box.launch(touch, AGENT).catch(({ code }) => code);
    await question(box);
    await box.killRuntime();
    await box.invoke('runtime.info');
    expect([await starting, await decisions(box)]).toEqual(['runtime_unavailable', ['expired']]);
  });
});
