// Speed of indexing, hooks, search and recording.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { sessionStartContext } from '../../core/memory/recall/opening.ts';
import { promptContext } from '../../core/memory/recall/unasked.ts';
import { options, spread, timed } from './measure.ts';
import { addHistory, addRecords, percent, withStore } from './recall-support.ts';

async function timeEach(inputs, work) {
  const times = [];
  for (const input of inputs) times.push((await timed(() => work(input))).time);
  return spread(times);
}

function megabytes({ mio }) {
  mio.store.db.pragma('wal_checkpoint(TRUNCATE)');
  return (statSync(join(mio.machine.mioHome, 'mio.db')).size / 1e6).toFixed(0);
}

async function measureHistory(box) {
  const { cpuMs, textBytes } = addHistory(box, 14_000, 7);
  console.log(`14,000 turns with ${(textBytes / 1e6).toFixed(0)} MB of prose`);
  console.log(`  store and index: ${(cpuMs / 1000).toFixed(1)} s of CPU, ${megabytes(box)} MB`);
  const prompts = box.mio.store.all('SELECT prompt, id FROM turns WHERE seq % 70 = 0');
  const audience = (sessionId) => ({ host: 'codex', sessionId, cwd: box.project });
  console.log(`  session start: ${await timeEach(prompts, ({ id }) => sessionStartContext(box.mio, audience(id)))}`);
  console.log(`  prompt: ${await timeEach(prompts, ({ id, prompt }) => promptContext(box.mio, audience(id), prompt))}`);
}

async function measureSearch(box, count) {
  const { words, targets } = addRecords(box, count);
  console.log(`${count.toLocaleString('en')} records, ${megabytes(box)} MB`);
  for (const all of [false, true]) {
    let found = 0;
    const figures = await timeEach(targets, async ({ id, project, query }) => {
      const { results } = await box.invoke('memory.search', all ? { query, all } : { query, project });
      if (results.some((result) => result.id === id)) found++;
    });
    console.log(
      `  search ${all ? 'every' : 'one'} project: ${figures}; sought record in the top 10: ${percent(found, targets.length)}`,
    );
  }
  const record = ({ project }) => box.invoke('memory.record', { content: words(25).join(' '), project });
  console.log(`  record a note: ${await timeEach(targets, record)}`);
}

await withStore(measureHistory);
await withStore((box) => measureSearch(box, Number(options.records)));
console.log('Targets at p95: search 15 ms at 100,000 records and 40 ms at a million; record 50 ms; hooks 30 ms.');
