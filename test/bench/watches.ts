// node test/bench/watches.ts
// Build first. The CPU figures need Linux.
import { appendFileSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createSandbox } from '../support/sandbox.ts';

const QUIET = 100;
const IDLE_SECONDS = 30;
/** Until no file or job counts as lately active. */
const SETTLE_SECONDS = 35;
const LINES_TIMED = 50;
const BURST_LINES = 5_000_000;

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
const show = (label, figures) => console.log(`${label.padEnd(52)}${figures}`);
const spread = (values) => `median ${quantile(values, 0.5).toFixed(1)} ms, worst ${quantile(values, 1).toFixed(1)} ms`;

/** Of all the process's threads. The fields count hundredths of a second. */
function cpuSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

async function showIdle(label, pid) {
  if (process.platform !== 'linux') return;
  await sleep(SETTLE_SECONDS * 1000);
  const before = cpuSeconds(pid);
  await sleep(IDLE_SECONDS * 1000);
  show(label, `${((100 * (cpuSeconds(pid) - before)) / IDLE_SECONDS).toFixed(2)}% of a core`);
}

async function showDelays(box) {
  const delays = { bare: [], stored: [], waited: [] };
  for (let round = 0; round < LINES_TIMED; round++) {
    const path = box.write(`shop-api/timed/${round}.log`, '');
    const { id } = await box.invoke('watches.file', { path, ok: '^DONE$' });
    const waiting = box.invoke('wait', { id });
    // A varying pause keeps the line from always meeting the same beat of a poll.
    await sleep(100 + ((round * 37) % 100));
    const watcher = watch(path);
    const began = performance.now();
    const sinceBegan = () => performance.now() - began;
    watcher.once('change', () => delays.bare.push(sinceBegan()));
    const writtenAt = Date.now();
    appendFileSync(path, 'DONE\n');
    const { events } = await waiting;
    delays.waited.push(sinceBegan());
    delays.stored.push(Date.parse(events[0].timestamp) - writtenAt);
    watcher.close();
  }
  show('Line to a bare fs.watch notice (baseline)', spread(delays.bare));
  show('Line to its event (target: 100 ms)', spread(delays.stored));
  show('Line to the return of wait', spread(delays.waited));
}

async function showBurst(box) {
  const line = 'an ordinary line of a long build, with nothing in it to match\n';
  const path = box.write(join('shop-api', 'burst.log'), `${line.repeat(BURST_LINES)}DONE\n`);
  let began = performance.now();
  /^DONE$/m.test(readFileSync(path, 'utf8'));
  show('5 million lines, read whole and searched (baseline)', `${(performance.now() - began).toFixed(0)} ms`);
  began = performance.now();
  const { id } = await box.invoke('watches.file', { path, ok: '^DONE$', fail: 'ERROR', fromStart: true });
  await box.invoke('wait', { id });
  show('5 million lines to the verdict, two patterns', `${(performance.now() - began).toFixed(0)} ms`);
}

const box = createSandbox();
try {
  const { pid } = await box.invoke('runtime.info');
  await showIdle('Runtime with nothing to do (baseline)', pid);
  for (let n = 0; n < QUIET; n++) {
    await box.invoke('watches.file', { path: box.write(`shop-api/logs/${n % 10}/${n}.log`, 'started\n'), ok: 'DONE' });
  }
  await showIdle(`${QUIET} quiet file watches`, pid);
  for (let n = 0; n < QUIET; n++) {
    await box.invoke('jobs.start', {
      command: 'echo started; exec sleep 900',
      name: `quiet-${n}`,
      match: 'ERROR',
    });
  }
  await showIdle(`${QUIET} quiet jobs as well (target: under 1%)`, pid);
  await showDelays(box);
  await showBurst(box);
} finally {
  await box.dispose();
}
