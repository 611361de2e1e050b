// What finding by meaning costs.

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { corporaOf } from '../../core/memory/index/corpus.ts';
import { nearestEntries } from '../../core/memory/meaning/nearness.ts';
import { recordPieces } from '../../core/memory/meaning/pieces.ts';
import { sketchesOf } from '../../core/memory/meaning/sketches.ts';
import { MODEL_CACHE } from '../support/model.ts';
import { createSandbox, MIO } from '../support/sandbox.ts';
import { cpuSeconds, judge, median, megabytesOf, ms, quantile, show, timed } from './measure.ts';
import { fillVectors, VECTORS } from './random-vectors.ts';
import { addHistory } from './recall-support.ts';

async function timesOf(inputs, work, clock = 'time') {
  const times = [];
  for (const input of inputs) times.push((await timed(() => work(input)))[clock]);
  return times;
}

async function modelPid(box) {
  const { pid } = await box.invoke('runtime.info');
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').trim().split(' ');
  return children.find((child) => readFileSync(`/proc/${child}/cmdline`, 'utf8').includes('model.worker'));
}

async function measureEmbedding(box) {
  // Few enough for the process that answers prompts, whose memory is then read.
  const { textBytes } = addHistory(box, 40, 20);
  await box.invoke('model.catchUp');
  const pid = await modelPid(box);
  show('Embedding, with the load', `${Math.round(cpuSeconds(pid) / (textBytes / 1e6))} s of CPU for each MB of text`);
  judge("The model's process", megabytesOf(pid, 'VmHWM'), 200, ' MB');
}

async function measureHook(box, prompts) {
  const run = (words, input) => spawnSync(process.execPath, words, { env: box.env, input });
  const payload = ({ id, prompt }) =>
    JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: 'asking', cwd: box.project, prompt, id });
  const [bare, hook] = [[], []];
  for (const row of prompts) {
    bare.push((await timed(() => run(['-e', '']))).time);
    hook.push((await timed(() => run([MIO, 'hook', 'codex'], payload(row)))).time);
  }
  judge(`A prompt hook beyond bare Node (${ms(median(bare))})`, median(hook) - median(bare), 60, ' ms');
}

async function measureSearch(box) {
  const { store } = box.mio;
  addHistory(box, 20_000, 15);
  console.log(`20,000 turns, ${await fillVectors(box.mio, (...record) => recordPieces(...record).length)} pieces`);
  await box.invoke('model.catchUp');
  const prompts = store.all('SELECT id, prompt FROM turns WHERE seq % 400 = 0 AND length(prompt) > 40');
  await measureHook(box, prompts);
  const search = ({ prompt }) => box.invoke('memory.search', { query: prompt.slice(0, 90) });
  judge('Search, p95', quantile(await timesOf(prompts, search), 0.95), 60, ' ms');
  show('  CPU time of the searching process, p95', ms(quantile(await timesOf(prompts, search, 'cpu'), 0.95)));

  console.log(`The same turns with ${await fillVectors(box.mio, (_, type) => (type === 'turn' ? 50 : 1))} pieces`);
  const filter = { projectId: null, types: ['turn'] };
  const [corpus] = corporaOf(store, filter);
  const nearest = (vector) => nearestEntries(store, 'turn', sketchesOf(store, corpus, filter), vector, 25);
  judge('The nearest vectors, p95', quantile(await timesOf(VECTORS.slice(0, 20), nearest), 0.95), 150, ' ms');
  show('  CPU time, p95', ms(quantile(await timesOf(VECTORS.slice(0, 20), nearest, 'cpu'), 0.95)));
}

for (const measure of [measureEmbedding, measureSearch]) {
  const box = createSandbox({ env: { MIO_MODEL_DIR: MODEL_CACHE } });
  await measure(box).finally(box.dispose);
}
