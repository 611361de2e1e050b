// What finding by meaning costs.

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { launcherPath, refreshLauncher } from '../../core/agents/adapter/launcher.ts';
import { corporaOf } from '../../core/memory/index/corpus.ts';
import { nearestEntries } from '../../core/memory/meaning/nearness.ts';
import { recordPieces } from '../../core/memory/meaning/pieces.ts';
import { sketchesOf } from '../../core/memory/meaning/sketches.ts';
import { countEmbedded } from '../../core/memory/meaning/vectors.ts';
import { MODEL_CACHE } from '../support/model.ts';
import { createSandbox } from '../support/sandbox.ts';
import { cpuSeconds, judge, median, megabytesOf, ms, quantile, show, timed } from './measure.ts';
import { fillVectors, VECTORS } from './random-vectors.ts';
import { addHistory } from './recall-support.ts';

const sum = (numbers) => numbers.reduce((all, number) => all + number, 0);

async function timesOf(inputs, work, clock = 'time') {
  const times = [];
  for (const input of inputs) times.push((await timed(() => work(input)))[clock]);
  return times;
}

const childrenOf = (pid) => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);

/** The peak of each process that the runtime has started. 0 for one that has just ended. */
function peaksOfChildren(pid) {
  return childrenOf(pid).map((child) => {
    try {
      return megabytesOf(child, 'VmHWM');
    } catch {
      return 0;
    }
  });
}

/** Enough turns to be read as a history, while searches keep the model in use as well. */
async function measureEmbedding(box) {
  const { textBytes } = addHistory(box, 80, 15);
  const { pid } = await box.invoke('runtime.info');
  const before = cpuSeconds(pid);
  const isDone = ({ records, embedded }) => records === embedded;
  let peak = 0;
  while (!isDone(countEmbedded(box.mio.store))) {
    await box.invoke('model.embed', { text: 'why is the build slow?' });
    peak = Math.max(peak, sum(peaksOfChildren(pid)));
    await sleep(250);
  }
  await box.invoke('model.catchUp');
  const seconds = cpuSeconds(pid) - before;
  show('Embedding, with the load', `${Math.round(seconds / (textBytes / 1e6))} s of CPU for each MB of text`);
  judge("The model's processes meanwhile, peak RSS", peak, 200, ' MB');
}

/** Through the launcher, as hosts call it. */
async function measureHook(box, prompts) {
  refreshLauncher(box.machine);
  const run = (program, words, input) => spawnSync(program, words, { env: box.env, input });
  const payload = ({ id, prompt }) =>
    JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: id, cwd: box.project, prompt });
  const [bare, hook] = [[], []];
  for (const row of prompts) {
    const ask = (prompt) => run(launcherPath(box.machine), ['hook', 'codex'], payload({ ...row, prompt }));
    // A session's first call brings its opening too.
    ask('hello');
    bare.push((await timed(() => run(process.execPath, ['-e', '']))).time);
    hook.push((await timed(() => ask(row.prompt))).time);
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
  const nearest = (vector) => nearestEntries(store, 'turn', sketchesOf(store, corpus, filter), vector, 50);
  judge('The nearest vectors, p95', quantile(await timesOf(VECTORS.slice(0, 20), nearest), 0.95), 150, ' ms');
  show('  CPU time, p95', ms(quantile(await timesOf(VECTORS.slice(0, 20), nearest, 'cpu'), 0.95)));
}

for (const measure of [measureEmbedding, measureSearch]) {
  const box = createSandbox({ env: { MIO_MODEL_DIR: MODEL_CACHE } });
  await measure(box).finally(box.dispose);
}
