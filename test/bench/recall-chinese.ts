// nDCG@10 on CapRetrieval, with each text stored as a note.
import { readFileSync } from 'node:fs';
import { addNote } from '../memory/recall/history.ts';
import { dataFiles, embedAll, find, withStore } from './recall-support.ts';

const [texts, queries] = dataFiles('capretrieval-texts.jsonl', 'capretrieval-queries.jsonl').map((path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line)),
);

const gain = (grades) => grades.slice(0, 10).reduce((sum, grade, at) => sum + grade / Math.log2(at + 2), 0);

await withStore(async (box) => {
  const now = Date.now();
  const textIds = box.mio.store.write(
    'memory',
    () => new Map(texts.map(({ id, text }) => [addNote(box, { content: text, created_at: now }), id])),
  );
  await embedAll(box);
  const answerable = queries.filter(({ positives }) => positives.length > 0);
  let total = 0;
  for (const { query, positives } of answerable) {
    const grades = new Map(positives.map(({ id, score }) => [id, score]));
    const results = await find(box, query, 10);
    total +=
      gain(results.map(({ id }) => grades.get(textIds.get(id)) ?? 0)) / gain([...grades.values()].sort().reverse());
  }
  const figure = ((100 * total) / answerable.length).toFixed(1);
  console.log(`  CapRetrieval nDCG@10: ${figure} (${answerable.length} queries, ${texts.length} texts); target 80.2`);
});
