import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { resumeForgetting } from '../../../core/manage/data/forgetting.ts';
import { importExport } from '../../../core/manage/data/import.ts';
import { restore } from '../../../core/manage/data/restore.ts';
import { observeOnce } from '../../memory/observer/samples.ts';
import { said } from '../../memory/rules/support.ts';
import { sandbox } from '../../support/sandbox.ts';
import { exportOf, filesHolding, notes, prompts, remember, writeSession } from './history.ts';

/** Gives each step of `work` a transaction of its own, and kills it at the first commit that leaves `isDue` true. */
async function killed(box, isDue, work) {
  let time = performance.now();
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (time += 1000));
  onTestFinished(() => clock.mockRestore());
  const knock = () => writeFileSync(join(box.mioHome, 'mio.db-knock'), '');
  const stop = box.mio.store.onCommit(() => {
    if (isDue()) throw new Error('Killed');
    knock();
  });
  knock();
  await expect(work()).rejects.toThrow('Killed');
  stop();
  clock.mockRestore();
}

const importing = (box, path) => () =>
  importExport(path, { mio: box.mio, progress() {}, signal: new AbortController().signal });

test('at no moment of an import does the store hold a rule, or the words, of a turn that was forgotten here', async () => {
  const [here, there] = [sandbox(), sandbox()];
  const session = await said(there, 'Never squash merges at Quillfeather', 'Always sign tags');
  cpSync(join(there.home, '.claude'), join(here.home, '.claude'), { recursive: true });
  await observeOnce(here, { host: 'claude-code' });
  await here.invoke('data.forget', { ids: [session.turnOf('Never squash merges at Quillfeather')] });
  await said(there, 'Never rebase the release branch');
  const path = await exportOf(there);
  const held = new Set();
  const look = () => {
    for (const text of [...notes(here), ...here.mio.store.all('SELECT quote FROM sayings').map(({ quote }) => quote)])
      held.add(text);
    return here.mio.store.get("SELECT 1 FROM sayings WHERE quote LIKE '%rebase%'");
  };
  await killed(here, look, importing(here, path));
  expect([...held].sort()).toEqual(['Always sign tags', 'Never rebase the release branch']);
  await resumeForgetting(here.mio);
  expect(filesHolding(here, 'uillfeather')).toEqual([]);
});

test('an import that is killed has kept nothing that a note inherited from one forgotten here', async () => {
  const [here, there] = [sandbox(), sandbox()];
  const old = await remember(there, 'Deploy by hand', { cues: ['quillfeather'] });
  await here.invoke('data.import', { path: await exportOf(there) });
  await here.invoke('data.forget', { ids: [old] });
  await remember(there, 'Deploy by the pipeline', { supersedes: [old] });
  await killed(here, () => notes(here).length > 0, importing(here, await exportOf(there)));
  await resumeForgetting(here.mio);
  expect(notes(here)).toEqual(['Deploy by the pipeline']);
  expect(filesHolding(here, 'quillfeather')).toEqual([]);
});

test('a restore that is killed as it undoes a merge leaves each turn to be found in its own project', async () => {
  const box = sandbox();
  const blog = box.repository('blog');
  writeSession(box, 'shop', [['Walrus in the shop', 'Yes.']]);
  writeSession(box, 'old', [['Walrus before', 'Yes.']], { cwd: blog });
  await box.invoke('observer.once');
  await box.invoke('data.backup');
  await box.invoke('projects.merge', { from: 'blog', into: 'shop-api' });
  await remember(box, 'Since the backup');
  writeSession(box, 'new', [['Walrus after', 'Yes.']], { cwd: blog });
  await box.invoke('observer.once');
  const isSplit = () => !box.mio.store.get('SELECT 1 FROM projects WHERE merged_into IS NOT NULL');
  await killed(box, isSplit, () => restore(box.mio));
  const found = async (cwd) => (await box.invoke('memory.search', { query: 'walrus' }, { cwd })).results.length;
  expect([await found(blog), await found(box.project)]).toEqual([2, 1]);
});

test('a restore that is killed once it has taken back an import still has its own transcripts read again', async () => {
  const [here, there] = [sandbox(), sandbox()];
  await here.invoke('data.backup');
  writeSession(there, 'one', [['On both machines', 'Yes.']]);
  await there.invoke('observer.once');
  await here.invoke('data.import', { path: await exportOf(there) });
  writeSession(here, 'one', [['On both machines', 'Yes.']]);
  await here.invoke('observer.once');
  await killed(
    here,
    () => prompts(here).length === 0,
    () => restore(here.mio),
  );
  await here.invoke('observer.once');
  expect(prompts(here)).toEqual(['On both machines']);
});
