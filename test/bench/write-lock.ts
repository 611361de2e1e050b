// How long the built CLI keeps another process from writing while it imports, restores and forgets.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { addNote } from '../memory/recall/history.ts';
import { inSandbox, judge, median, ms } from './measure.ts';
import { addHistory, paragraphs } from './recall-support.ts';

const TURNS = 20_000;
const NOTES = 2000;
const PAUSE_MS = 5;

/** This process asks for the lock again and again, as a hook would, and writes nothing. */
async function measureWaits(box, label, words) {
  const waits = [];
  const began = performance.now();
  let isRunning = true;
  const command = box.json(words).finally(() => (isRunning = false));
  while (isRunning) {
    const asked = performance.now();
    box.mio.store.write([], () => waits.push(performance.now() - asked));
    await sleep(PAUSE_MS);
  }
  await command;
  const details = `${((performance.now() - began) / 1000).toFixed(1)} s, median wait ${ms(median(waits))}`;
  judge(
    `${label} (${details})`,
    waits.reduce((longest, wait) => Math.max(longest, wait)),
    100,
    ' ms',
  );
}

await inSandbox(async (from) => {
  addHistory(from, TURNS, 4);
  for (const content of paragraphs().slice(0, NOTES)) addNote(from, { content });
  const { path } = await from.invoke('data.export', { path: join(from.home, 'all.jsonl') });
  await inSandbox(async (box) => {
    const backUp = async (name) => (await box.json(['backup', join(box.home, name)])).path;
    const empty = await backUp('empty.db');
    await measureWaits(box, 'Import', ['import', path]);
    const full = await backUp('full.db');
    await measureWaits(box, 'Restore that takes it back', ['restore', empty]);
    await measureWaits(box, 'Restore that brings it again', ['restore', full]);
    const { id, project_id } = box.mio.store.get('SELECT id, project_id FROM turns');
    await measureWaits(box, 'Forget one turn', ['forget', id]);
    await measureWaits(box, 'Forget the project', ['forget', project_id]);
  });
});
