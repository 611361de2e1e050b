// `memory_record` through a real MCP client, on a large store, while 500 MB of history are read into it.
import { setTimeout as sleep } from 'node:timers/promises';
import { linkHistory } from './histories.ts';
import { inSandbox, judge, options, quantile, show, spread, timed } from './measure.ts';
import { addRecords } from './recall-support.ts';

/** Each call should meet the backfill at full speed, not as it starts again after giving way to the last. */
const gapMs = (call) => 100 + ((call * 37) % 100);

async function round(box) {
  const { words } = addRecords(box, Number(options.records));
  const sidecar = await box.mcp();
  async function recordWhile(goesOn) {
    const times = [];
    while (goesOn(times.length)) {
      const { result, time } = await timed(() => sidecar.call('memory_record', { content: words(25).join(' ') }));
      if (result.error) throw new Error(result.error.message);
      times.push(time);
      await sleep(gapMs(times.length));
    }
    return times;
  }
  const alone = await recordWhile((calls) => calls < 30);

  const { turns } = linkHistory(box, 500);
  let backfill = null;
  timed(() => box.json(['observe', '--once'])).then((ended) => (backfill = ended));
  const times = await recordWhile(() => !backfill);
  if (backfill.result.turns !== turns) throw new Error(`Stored ${backfill.result.turns} of ${turns} turns.`);
  return { alone, times };
}

// One backfill leaves too few calls for a p95.
const rounds = [];
while (rounds.length < 3) rounds.push(await inSandbox(round));
const times = rounds.flatMap(({ times }) => times);
show('With nothing else writing (baseline)', spread(rounds.flatMap(({ alone }) => alone)));
show(`${times.length} calls during three backfills`, spread(times));
judge('p95 during a backfill', quantile(times, 0.95), 50, ' ms');
