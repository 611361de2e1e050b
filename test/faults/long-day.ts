import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTextIfPresent } from '../../core/base/system/home.ts';
import { claudeSession, jsonLines } from '../memory/observer/samples.ts';
import { dashboardOf, hook, startRuntime, until } from './support.ts';

const DAY_MS = 12 * 3_600_000;
const PROBE = ['--expose-gc', '--require', join(import.meta.dirname, 'probe.cjs')];

/** A handle leaked in each round passes these at once. */
export const ALLOWED_HANDLES = { descriptors: 1, fileWatches: 1, handles: 1, timers: 1 };

const FIGURES = ['heapMb', 'dataMb', 'rssMb', ...Object.keys(ALLOWED_HANDLES)];

/** A line for each of `longDay`'s figures that grew by more than is allowed. */
export function grownPast(figures, allowed) {
  return Object.entries(figures).flatMap(([name, { early, late }]) =>
    Object.keys(allowed)
      .filter((what) => !(late[what] - early[what] <= allowed[what]))
      .map((what) => `${name}: ${what} from ${early[what]} to ${late[what]}`),
  );
}

/** The least of each figure, since work still under way only adds to it. */
function floorOf(samples) {
  const least = (name) => Number(Math.min(...samples.map((sample) => sample[name])).toFixed(1));
  return Object.fromEntries(FIGURES.map((name) => [name, least(name)]));
}

/**
 * Twelve hours in `rounds` jumps of the clock, with a little of every kind of work in each. Returns what the runtime
 * and a sidecar hold in the second quarter, once they are warm, and in the last.
 */
export async function longDay(box, rounds) {
  const env = { MIO_TEST_PROBE: join(box.home, 'probe') };
  const session = claudeSession(box, { id: 'session-1' });
  session.write();
  box.chooseToRead();
  const runtime = await startRuntime(box, PROBE, env);
  const sidecar = await box.mcp({ env: { ...env, NODE_OPTIONS: PROBE.map((word) => `"${word}"`).join(' ') } });
  const dashboard = await dashboardOf(box);

  async function call(tool, input) {
    const reply = await sidecar.call(tool, input);
    assert.equal(reply.error, undefined, JSON.stringify(reply));
    return reply;
  }

  async function converse(n) {
    appendFileSync(session.path, jsonLines(session.turn(`Fix checkout step ${n}`, `Step ${n} now rounds to cents.`)));
    await hook(box, 'UserPromptSubmit', { prompt: `Why did checkout step ${n} fail?` });
    await call('memory_record', { content: `Checkout step ${n} needs the tax table` });
    await call('memory_query', { query: `checkout step ${n}` });
    await until('the turn', () => box.mio.store.get('SELECT 1 FROM turns WHERE prompt = ?', `Fix checkout step ${n}`));
  }

  async function supervise(n) {
    const job = await call('monitor_start', { command: 'seq 2000; exit 1', match: '^1500$' });
    await call('monitor_read', { id: job.id, tail: 100 });
    const path = box.write(`shop-api/logs/${n}/build.log`, '');
    const watches = [
      await call('watch_file', { path, ok: 'built' }),
      await call('watch_check', { command: `echo ready ${n}`, ok: 'ready' }),
    ];
    appendFileSync(path, 'built\n');
    for (const { id } of watches) await call('wait', { id, since: 0 });
  }

  async function browse() {
    const pushes = await dashboard.request('/api/pushes');
    for (const operation of ['board.get', 'events.list', 'insights.stats', 'memory.search']) {
      assert.ok((await dashboard.call(operation, '{}')).ok, operation);
    }
    await pushes.body.cancel();
    await box.invoke('runtime.info');
  }

  const pids = { runtime: runtime.child.pid, sidecar: sidecar.pid };
  const samples = { runtime: [], sidecar: [] };
  for (let n = 1; n <= rounds; n++) {
    await Promise.all([converse(n), supervise(n), browse()]);
    box.clock.offset = Math.round((n * DAY_MS) / rounds);
    box.write('probe/offset', `${box.clock.offset}`);
    for (const [name, pid] of Object.entries(pids)) {
      process.kill(pid, 'SIGUSR2');
      const file = join(env.MIO_TEST_PROBE, `${pid}-${box.clock.offset}`);
      samples[name].push(JSON.parse(await until(`the ${name}'s sample`, () => readTextIfPresent(file), 5)));
    }
  }

  const figures = {};
  for (const [name, all] of Object.entries(samples)) {
    const [early, late] = [all.slice(rounds / 4, rounds / 2), all.slice(-rounds / 4)].map(floorOf);
    figures[name] = { early, late };
  }
  return figures;
}
