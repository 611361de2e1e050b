import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { connectToRuntime } from '../../core/base/socket/connection.ts';
import { programPath } from '../../core/base/system/machine.ts';

export const isLinux = process.platform === 'linux';
export const execute = promisify(execFile);

/** Numbers from 0 up to 1, the same for the same seed. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/** `expect.poll` for what also runs outside Vitest. Returns the first truthy result. */
export async function until(what, look, everyMs = 25, patienceMs = 60_000) {
  const deadline = performance.now() + patienceMs;
  for (;;) {
    const found = await look();
    if (found) return found;
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(everyMs);
  }
}

/** A sandbox's processes of one program, even those still starting. The runtime and its workers run in MIO_HOME. */
export function processesOf(box, program) {
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => {
      try {
        if (readlinkSync(`/proc/${pid}/cwd`) !== box.mioHome) return false;
        const words = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
        // The shell through which a runtime was started stays, if whoever started it was killed.
        return words.includes(programPath(box.machine, program)) && !words.includes('mio-relay');
      } catch {
        return false;
      }
    });
}

/** Starts the runtime with Node flags or variables that Mio would not pass on, and connects to it. */
export async function startRuntime(box, flags, env = {}) {
  const child = spawn(process.execPath, [...flags, programPath(box.machine, 'runtime')], {
    env: { ...box.env, ...env },
    stdio: 'ignore',
  });
  const exited = once(child, 'exit');
  box.onDispose(() => child.kill() && exited);
  const connection = await until('the runtime', () => connectToRuntime(box.machine));
  const caller = { door: 'cli', cwd: box.project, env: box.env };
  return { child, invoke: (operation, input = {}) => connection.call({ operation, input, caller }) };
}

/** The variables with which a process is killed just before or just after it writes something that has `mark`. */
export function killedWriting(stream, mark = '', when = 'before') {
  const source = `const write = process.${stream}.write.bind(process.${stream});
    process.${stream}.write = (text, ...rest) => {
      if (!text.includes(${JSON.stringify(mark)})) return write(text, ...rest);
      if (${when === 'after'}) write(text);
      process.kill(process.pid, 'SIGKILL');
    };`;
  return { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(source)}` };
}

export function hook(box, event, fields = {}, env = {}) {
  const input = JSON.stringify({ session_id: 'session-1', cwd: box.project, hook_event_name: event, ...fields });
  return box.run(['hook', 'claude-code'], { input, env: { MIO_HOOK_TIMEOUT_MS: '20000', ...env } });
}

/** Starts the dashboard, and returns how to send it requests with its token. */
export async function dashboardOf(box) {
  const { origin, searchParams } = new URL((await box.invoke('dashboard.start')).url);
  const headers = { authorization: `Bearer ${searchParams.get('token')}`, connection: 'close' };
  const request = (path, options) => fetch(origin + path, { headers, ...options });
  const call = async (operation, body) => (await request(`/api/call/${operation}`, { method: 'POST', body })).json();
  return { request, call };
}
