// How often a prompt gets context unasked. `--tuning` scores the half that may be studied, and lists its mistakes.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unindexNote } from '../../core/memory/notes/indexing.ts';
import { promptContext } from '../../core/memory/recall/unasked.ts';
import { addNote } from '../memory/recall/history.ts';
import { options, show } from './measure.ts';
import { addHistory, embedAll, percent, vectorOf, withStore } from './recall-support.ts';

const { tuning } = options;
const half = tuning ? 'tuning' : 'held-out';
const projects = JSON.parse(readFileSync(join(import.meta.dirname, 'prompts', `${half}.json`), 'utf8'));

let sessions = 0;

async function score(box, withCues) {
  const { mio } = box;
  const outcomes = { related: [], nearMisses: [], unrelated: [], foreign: [] };
  for (const [at, project] of projects.entries()) {
    const add = (name, content) => addNote(box, { content, cues: JSON.stringify(withCues ? project.cues[name] : []) });
    const ids = new Map(Object.entries(project.notes).map(([name, content]) => [name, add(name, content)]));
    await embedAll(box);
    // The unrelated prompts are short. Those written for another project are as long as the related ones.
    const foreign = projects[(at + 1) % projects.length].related.map(({ prompt }) => prompt);
    for (const [list, hits] of Object.entries(outcomes)) {
      for (const item of project[list] ?? foreign) {
        const prompt = item.prompt ?? item;
        const audience = { host: 'codex', sessionId: `ask-${sessions++}`, cwd: box.project };
        const context = promptContext(mio, audience, prompt, await vectorOf(prompt));
        const hit = Boolean(item.note ? context?.includes(ids.get(item.note)) : context);
        hits.push(hit);
        if (tuning && hit !== (list === 'related'))
          console.log(`    ${list}: ${prompt}`, context?.split('\n')[2].slice(0, 140) ?? '');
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
  show('Related prompts that got their note', `${share(outcomes.related)}; target ${withCues ? 80 : 65}%`);
  show('Other prompts that got context', `${share([...outcomes.nearMisses, ...outcomes.unrelated])}; target under 5%`);
  show('  near misses / the rest', `${share(outcomes.nearMisses)} / ${share(outcomes.unrelated)}`);
  show("Another project's prompts that got context", share(outcomes.foreign));
}

await withStore(async (box) => {
  // The model would take a quarter of an hour over the longer history.
  for (const turns of [0, options.words ? 20_000 : 1000]) {
    addHistory(box, turns, 3);
    for (const withCues of [true, false]) {
      console.log(`The ${half} half: 20 notes ${withCues ? 'with' : 'without'} cues, ${turns} turns`);
      await score(box, withCues);
    }
  }
});
