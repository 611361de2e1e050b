// How often a prompt gets context unasked. `--tuning` scores the half that may be studied, and lists its mistakes.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promptContext } from '../../core/recall/unasked.ts';
import { unindexNote } from '../../core/search/indexing.ts';
import { addNote } from '../recall/history.ts';
import { options } from './measure.ts';
import { addHistory, percent, withStore } from './recall-support.ts';

const { tuning } = options;
const half = tuning ? 'tuning' : 'held-out';
const projects = JSON.parse(readFileSync(join(import.meta.dirname, 'prompts', `${half}.json`), 'utf8'));

function score(box) {
  const { mio } = box;
  const outcomes = { related: [], nearMisses: [], unrelated: [] };
  let session = 0;
  for (const project of projects) {
    const ids = new Map(Object.entries(project.notes).map(([name, content]) => [name, addNote(box, { content })]));
    for (const [list, hits] of Object.entries(outcomes)) {
      for (const item of project[list]) {
        const prompt = item.prompt ?? item;
        const context = promptContext(
          mio,
          { host: 'codex', sessionId: `asking-${session++}`, cwd: box.project },
          prompt,
        );
        const hit = Boolean(item.note ? context?.includes(ids.get(item.note)) : context);
        hits.push(hit);
        if (tuning && hit !== (list === 'related'))
          console.log(`  ${list}: ${prompt}`, context?.split('\n')[2].slice(0, 140) ?? '');
      }
    }
    mio.store.write('memory', () => {
      for (const id of ids.values()) unindexNote(mio, id);
      mio.store.run('DELETE FROM notes');
    });
  }
  const share = (hits) => {
    const count = hits.filter(Boolean).length;
    return `${percent(count, hits.length)} (${count}/${hits.length})`;
  };
  console.log(`  related prompts that got their note: ${share(outcomes.related)}; target over 80%`);
  console.log(
    `  other prompts that got context: ${share([...outcomes.nearMisses, ...outcomes.unrelated])}; target under 5%`,
  );
  console.log(`    near misses ${share(outcomes.nearMisses)}, the rest ${share(outcomes.unrelated)}`);
}

await withStore((box) => {
  console.log(`The ${half} half, 20 notes`);
  score(box);
  addHistory(box, 20_000, 3);
  console.log(`The ${half} half, 20 notes and 20,000 turns`);
  score(box);
});
