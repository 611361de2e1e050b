// What the benchmarks share: their options, clocks, readings of /proc, and one way to print.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { createSandbox } from '../support/sandbox.ts';

export const { values: options, positionals } = parseArgs({
  options: {
    shared: { type: 'string' },
    histories: { type: 'string' },
    against: { type: 'string' },
    records: { type: 'string', default: '100000' },
    words: { type: 'boolean' },
    tuning: { type: 'boolean' },
  },
  allowPositionals: true,
});

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))];
export const median = (values) => quantile(values, 0.5);

/** The median of each field. */
export const medians = (runs) =>
  Object.fromEntries(Object.keys(runs[0]).map((field) => [field, median(runs.map((run) => run[field]))]));

export const ms = (time) => `${time.toFixed(time < 20 ? 1 : 0)} ms`;
export const spread = (times) =>
  `median ${ms(median(times))}, p95 ${ms(quantile(times, 0.95))}, worst ${ms(quantile(times, 1))}`;

export const show = (label, figures) => console.log(`  ${label.padEnd(56)} ${figures}`);

/** Shows a figure that should stay under `limit`. */
export function judge(label, value, limit, unit) {
  const figure = `${Number(value.toPrecision(3))}${unit}`;
  show(label, `${figure}; target ${limit}${unit}, ${value <= limit ? 'holds' : 'MISSED'}`);
}

/** Of work in this process. The CPU time holds up better on a busy machine. */
export async function timed(work) {
  const [began, before] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  const [time, cpu] = [performance.now() - began, (user + system) / 1000];
  return { result, time, cpu, took: `${ms(time)} (CPU ${ms(cpu)})` };
}

export async function inSandbox(work) {
  const box = createSandbox();
  try {
    return await work(box);
  } finally {
    await box.dispose();
  }
}

/** The fields of /proc/PID/stat from the state on. */
export const statFields = (pid) => readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');

/** Of all its threads, and of its children that have ended. */
export const cpuSeconds = (pid) =>
  statFields(pid)
    .slice(11, 15)
    .reduce((seconds, ticks) => seconds + ticks / 100, 0);

/** Sums these lines of /proc/PID/status and smaps_rollup. */
export function megabytesOf(pid, ...fields) {
  const text = ['status', 'smaps_rollup'].map((file) => readFileSync(`/proc/${pid}/${file}`, 'utf8')).join('');
  return fields.reduce((total, field) => total + new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(text)[1] / 1024, 0);
}

/** Park and Miller's generator: the same numbers in [0, 1) on every run. */
export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}
