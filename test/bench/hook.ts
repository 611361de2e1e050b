// What a hook costs beside a bare start of Node, and how soon a wake follows an event: `node test/bench/hook.ts`.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const MIO = resolve(import.meta.dirname, '../../dist/bin/mio.cjs');
const RUNS = 30;
const NOTES = 200;
const WAKES = 5;
const IDLE_SECONDS = 20;

const home = realpathSync(mkdtempSync(join(tmpdir(), 'mio-bench-')));
const cwd = join(home, 'shop-api');
const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, MIO_HOME: join(home, '.mio-intelligence') };
const mio = (...words) => execFileSync(process.execPath, [MIO, '--json', ...words], { cwd, env, encoding: 'utf8' });
const payload = (session_id, hook_event_name, more = {}) =>
  JSON.stringify({ session_id, cwd, hook_event_name, ...more });
const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];

function timed(words, input) {
  const started = performance.now();
  const { stdout } = spawnSync(process.execPath, words, { cwd, env, input, encoding: 'utf8' });
  return { ms: performance.now() - started, spoke: stdout !== '' };
}

const hook = (input) => timed([MIO, 'hook', 'claude-code'], input);

async function fillMemory() {
  const { createDispatcher, invoker } = await import('../../core/dispatch/dispatcher.ts');
  const { memoryHandlers } = await import('../../core/memory/handlers.ts');
  const { openMio } = await import('../../core/store/mio.ts');
  const { currentMachine } = await import('../../core/system/machine.ts');
  const opened = openMio({ ...currentMachine(dirname(MIO)), env, home, mioHome: env.MIO_HOME }, 'bench');
  const invoke = invoker(createDispatcher(opened, memoryHandlers), { caller: { door: 'cli', cwd, env } });
  await invoke('memory.record', { content: 'Payment callbacks are deduplicated by their idempotency key.' });
  for (let n = 0; n < NOTES; n++) {
    await invoke('memory.record', {
      content: `Service s${n} owns table t${n} and port ${3000 + n}.`,
      kind: 'decision',
    });
  }
  opened.close();
}

function measureHooks() {
  const cases = {
    'bare node': () => timed(['-e', '']),
    'session start': (id) => hook(payload(id, 'SessionStart', { source: 'startup' })),
    'prompt, nothing to say': (id) => hook(payload(id, 'UserPromptSubmit', { prompt: 'ok go on' })),
    'prompt, with context': (id) =>
      hook(payload(id, 'UserPromptSubmit', { prompt: 'How are payment callbacks deduplicated?' })),
    'edited file': (id) => hook(payload(id, 'PostToolUse', { tool_name: 'Edit', tool_input: { file_path: 'a.ts' } })),
    'end of turn': (id) => hook(payload(id, 'Stop')),
  };
  // In turn, so that a change in the machine's load meets every case alike. The first round fills the compile cache.
  const rounds = Array.from({ length: RUNS + 1 }, (_, n) => Object.values(cases).map((run) => run(`s${n}`))).slice(1);
  const bare = percentile(
    rounds.map(([{ ms }]) => ms),
    0.5,
  );
  for (const [index, name] of Object.keys(cases).entries()) {
    const times = rounds.map((round) => round[index].ms);
    const [median, p95] = [0.5, 0.95].map((share) => percentile(times, share));
    const answers = rounds.filter((round) => round[index].spoke).length;
    const extra = index > 0 ? `  +${(median - bare).toFixed(0)} ms over bare, ${answers}/${RUNS} added context` : '';
    console.log(`${name.padEnd(24)} median ${median.toFixed(0)} ms  p95 ${p95.toFixed(0)} ms${extra}`);
  }
}

function waiter(id) {
  hook(payload(id, 'Stop'));
  const child = spawn(process.execPath, [MIO, 'hook', 'claude-code', '--wait'], { cwd, env });
  child.stdin.end(payload(id, 'Stop'));
  return child;
}

async function measureWakes() {
  const delays = [];
  for (let n = 0; n < WAKES; n++) {
    const woken = once(waiter(`w${n}`), 'exit');
    const { id } = JSON.parse(
      mio('run', '--background', '--session', `w${n}`, '--', process.execPath, '-e', 'setTimeout(() => {}, 1000)'),
    );
    await woken;
    const now = Date.now();
    delays.push(now - Date.parse(JSON.parse(mio('ps')).jobs.find((job) => job.id === id).endedAt));
  }
  console.log(`job's end to wake        median ${percentile(delays, 0.5)} ms, of which 1000 ms wait for more events`);
}

async function measureIdleWaiter() {
  const child = waiter('idle');
  const read = (file) => readFileSync(`/proc/${child.pid}/${file}`, 'utf8');
  const cpuMs = () => Number.parseInt(read('schedstat'), 10) / 1e6;
  await sleep(2000);
  const before = cpuMs();
  await sleep(IDLE_SECONDS * 1000);
  const share = (cpuMs() - before) / IDLE_SECONDS / 10;
  const megabytes = Number(/^Pss:\s+(\d+)/m.exec(read('smaps_rollup'))[1]) / 1024;
  console.log(`idle waiter              ${share.toFixed(2)}% of a core, ${megabytes.toFixed(0)} MB (PSS)`);
  child.kill();
}

try {
  mkdirSync(cwd);
  await fillMemory();
  measureHooks();
  await measureWakes();
  if (process.platform === 'linux') await measureIdleWaiter();
} finally {
  mio('runtime', 'stop');
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
