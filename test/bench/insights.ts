// Times `memory.analyze` over 100,000 notes with planted duplicates, beside the comparison of every pair.
import { dirname } from 'node:path';
import { importLegacyHome } from '../../core/manage/legacy/import.ts';
import { inSandbox, options, seededRandom, show, timed } from './measure.ts';

const NOTES = Number(options.records);
const PLANTED = 400;

/** mio-agent-runtime compared every pair, and gave up above this many notes. */
const PAIRWISE_NOTES = 1500;

const random = seededRandom(1);

function distinctWords(count, nextWord) {
  const words = new Set();
  while (words.size < count) words.add(nextWord());
  return [...words];
}

const TEMPLATE = 'the deploy of service failed in staging because its check timed out'.split(' ');
const CORPORA = {
  'Zipf text': () => distinctWords(16 + Math.floor(random() * 25), () => `w${Math.floor(30_000 ** random())}`),
  'one template': () => [...TEMPLATE, ...distinctWords(6, () => `v${Math.floor(random() * 5000)}`)],
};

const ADDED = [...'bcdfgklmnprtvz'].map((letter) => `${letter}ingo`);

/** The last notes repeat the first, each with as many words added as still leaves a duplicate. */
function corpus(nextNote) {
  const notes = Array.from({ length: NOTES - PLANTED }, nextNote);
  const copies = notes.slice(0, PLANTED).map((words) => [...words, ...ADDED.slice(0, Math.floor(words.length / 3))]);
  return [...notes, ...copies];
}

function compareEveryPair(notes) {
  const sets = notes.map((words) => new Set(words));
  return sets.filter((a, at) => sets.slice(0, at).some((b) => a.intersection(b).size * 7 >= 3 * (a.size + b.size)));
}

for (const [name, nextNote] of Object.entries(CORPORA)) {
  await inSandbox(async (box) => {
    const notes = corpus(nextNote);
    const lines = notes.map((words, at) =>
      JSON.stringify({ id: `m${at}`, content: words.join(' '), project: 'shop-api' }),
    );
    const file = box.write('old/memory.jsonl', lines.join('\n'));
    const load = await timed(() => importLegacyHome(box.mio, dirname(file)));
    const { result, took } = await timed(() => box.invoke('memory.analyze', { all: true, limit: 500 }));
    const isPlanted = ({ ids }) => ids.some((id) => ids.includes(`m${Number(id.slice(1)) + NOTES - PLANTED}`));
    const baseline = await timed(() => compareEveryPair(notes.slice(0, PAIRWISE_NOTES)));
    const found = `${result.duplicates.filter(isPlanted).length} of ${PLANTED} planted pairs found`;
    show(`${name}: every pair of ${PAIRWISE_NOTES} notes (baseline)`, baseline.took);
    show(`${name}: import of ${result.total} notes`, load.took);
    show(`${name}: memory.analyze`, `${took}; ${found}, ${result.issues.duplicateGroups} groups in all`);
  });
}
