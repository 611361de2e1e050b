// How soon a file watch reaches its verdict.
import { appendFileSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inSandbox, show, spread } from './measure.ts';

const LINES_TIMED = 50;
const BURST_LINES = 5_000_000;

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
  show('Line to its event (target 100 ms)', spread(delays.stored));
  show('Line to the return of wait', spread(delays.waited));
}

async function showBurst(box) {
  await box.invoke('runtime.info');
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

await inSandbox(showDelays);
await inSandbox(showBurst);
