// With 5,000 transcripts: finding that nothing is new, and how soon a new turn is stored.
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { MIO } from '../support/sandbox.ts';
import { addManyTranscripts, described, measureProcess, transcriptOf, turnLines } from './histories.ts';
import { inSandbox, judge, medians, show, spread } from './measure.ts';

await inSandbox(async (box) => {
  await addManyTranscripts(box);
  const usual = (words) => medians(Array.from({ length: 5 }, () => measureProcess(box, words)));
  show('Bare start (baseline)', described(usual(['-e', ''])));
  judge('observe --once with nothing new', usual([MIO, 'observe', '--once']).seconds, 0.5, ' s');

  await box.json(['observe', '--start']);
  await sleep(3000);
  const turnsOf = (n) => box.mio.store.all('SELECT 1 FROM turns WHERE session_id = ?', `session${n}`).length;
  const delays = [];
  for (let n = 0; n < 20; n++) {
    const began = performance.now();
    appendFileSync(transcriptOf(box, n), turnLines(n, 'second'));
    while (turnsOf(n) < 2) await sleep(5);
    delays.push(performance.now() - began);
  }
  show('A turn from written to stored', spread(delays));
});
