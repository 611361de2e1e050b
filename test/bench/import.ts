// Importing an export through the built CLI: short turns in two sizes, and the long ones of a generated history.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { MIO } from '../support/sandbox.ts';
import { described, linkHistory, measureProcess } from './histories.ts';
import { inSandbox, judge, show } from './measure.ts';
import { addHistory } from './recall-support.ts';

const TURNS = 10_000;

const countTurns = (box) => box.mio.store.get('SELECT count(*) AS n FROM turns').n;

function measureImport(fill) {
  return inSandbox(async (from) => {
    await fill(from);
    const { path } = await from.invoke('data.export', { path: join(from.home, 'all.jsonl') });
    return inSandbox((to) => {
      const run = measureProcess(to, [MIO, 'import', path]);
      if (countTurns(to) !== countTurns(from))
        throw new Error(`Imported ${countTurns(to)} of ${countTurns(from)} turns.`);
      show(`${countTurns(to)} turns in ${(statSync(path).size / 1e6).toFixed(0)} MB`, described(run));
      return run;
    });
  });
}

const small = await measureImport((box) => addHistory(box, TURNS, 4));
judge(`Import of ${TURNS} turns`, small.seconds, 3, ' s');
const large = await measureImport((box) => addHistory(box, 4 * TURNS, 4));
judge('Peak RSS with four times as many', large.rss / small.rss, 1.3, 'x');
await measureImport((box) => {
  linkHistory(box, 500);
  return box.json(['observe', '--once']);
});
