// Speed of indexing, hooks, search and recording. Usage: node test/bench/recall-speed.ts [--records 100000,1000000]
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ensureProject } from '../../core/projects/identity.ts';
import { promptContext, sessionStartContext } from '../../core/recall/unasked.ts';
import { addNote, addTurn } from '../recall/history.ts';
import { addHistory, percent, seededRandom, withStore } from './recall-support.ts';

const { values } = parseArgs({ options: { records: { type: 'string', default: '100000' } }, allowPositionals: true });
const QUERIES = 300;
const PROJECTS = 20;
const VOCABULARY = 50_000;

const cpuNow = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

/** CPU time is printed too, since it holds up better on a busy machine. */
async function timed(inputs, work) {
  const times = [];
  const cpuStart = cpuNow();
  for (const input of inputs) {
    const start = performance.now();
    await work(input);
    times.push(performance.now() - start);
  }
  const at = (share) => times.toSorted((left, right) => left - right)[Math.floor(share * times.length)].toFixed(1);
  return `p50 ${at(0.5)} ms, p95 ${at(0.95)} ms, mean CPU ${((cpuNow() - cpuStart) / times.length).toFixed(1)} ms`;
}

function megabytes({ mio }) {
  mio.store.db.pragma('wal_checkpoint(TRUNCATE)');
  return (statSync(join(mio.machine.mioHome, 'mio.db')).size / 1e6).toFixed(0);
}

async function measureHistory(box) {
  const { cpuMs, textBytes } = addHistory(box, 14_000, 7);
  console.log(`14,000 turns with ${(textBytes / 1e6).toFixed(0)} MB of prose`);
  console.log(`  store and index: ${(cpuMs / 1000).toFixed(1)} s of CPU (target 3), ${megabytes(box)} MB (target 100)`);
  const prompts = box.mio.store.all('SELECT prompt, id FROM turns WHERE seq % 70 = 0');
  const audience = (sessionId) => ({ host: 'codex', sessionId, cwd: box.project });
  console.log(`  session start: ${await timed(prompts, ({ id }) => sessionStartContext(box.mio, audience(id)))}`);
  console.log(`  prompt: ${await timed(prompts, ({ id, prompt }) => promptContext(box.mio, audience(id), prompt))}`);
}

async function measureSearch(box, count) {
  const random = seededRandom(11);
  const below = (limit) => Math.floor(random() * limit);
  const syllable = () => 'bdfgklmnprtvz'[below(13)] + 'aiou'[below(4)];
  const vocabulary = Array.from({ length: VOCABULARY }, () => Array.from({ length: 3 + below(2) }, syllable).join(''));
  // Zipf's law, less the twenty commonest words, which in real text are stop words.
  const words = (length) => Array.from({ length }, () => vocabulary[Math.floor(20 * (VOCABULARY / 20) ** random())]);
  const projects = Array.from({ length: PROJECTS }, (_, at) => ensureProject(box.mio, join(box.home, `p${at}`)).id);
  const targets = [];
  for (let batch = 0; batch < count; batch += 1000) {
    box.mio.store.write('turns', () => {
      for (let at = batch; at < batch + 1000; at++) {
        const session = Math.floor(at / 20);
        const project_id = projects[session % PROJECTS];
        const text = words(20 + below(40));
        const id =
          at % 10 === 0
            ? addNote(box, { project_id, content: text.join(' ') })
            : addTurn(box, {
                project_id,
                session_id: `s${session}`,
                prompt: text.slice(0, 8).join(' '),
                answer: text.slice(8).join(' '),
              });
        if (random() > QUERIES / count) continue;
        // Four of the record's words, and two that need not be in it.
        const query = [...Array.from({ length: 4 }, () => text[below(text.length)]), ...words(2)].join(' ');
        targets.push({ id, project: project_id, query });
      }
    });
  }
  console.log(`${count.toLocaleString('en')} records in ${PROJECTS} projects, ${megabytes(box)} MB`);
  for (const all of [false, true]) {
    let found = 0;
    const figures = await timed(targets, async ({ id, project, query }) => {
      const { results } = await box.invoke('memory.search', all ? { query, all } : { query, project });
      if (results.some((result) => result.id === id)) found++;
    });
    console.log(
      `  search ${all ? 'every' : 'one'} project: ${figures}; sought record in the top 10: ${percent(found, targets.length)}`,
    );
  }
  const record = ({ project }) => box.invoke('memory.record', { content: words(25).join(' '), project });
  console.log(`  record a note: ${await timed(targets, record)}`);
}

await withStore(measureHistory);
for (const count of values.records.split(',')) await withStore((box) => measureSearch(box, Number(count)));
console.log('Targets at p95: search 15 ms at 100,000 records and 40 ms at a million; record 50 ms; hooks 30 ms.');
