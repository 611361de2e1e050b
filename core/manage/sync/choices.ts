// Exclusions. Each has a count of how often it was set and lifted, and holds while that is odd; the highest count wins.
import { z } from 'zod';
import { changeChoices } from '../../base/kept-out/choices.ts';
import { mergedId } from '../../base/kept-out/exclusions.ts';
import { projectKey } from '../../base/projects/portable.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { admitProject, projectSchema, travellingProject } from './projects.ts';

const LISTS = ['excludedHosts', 'silentHosts', 'excludedProjects', 'silentProjects', 'unsyncedProjects'] as const;
type List = (typeof LISTS)[number];

export const choiceSchema = z.strictObject({
  table: z.literal('choices'),
  row: z.strictObject({ list: z.enum(LISTS), subject: z.string().min(1).max(4096), count: z.int().min(1).max(1e9) }),
  project: projectSchema.optional(),
});

export type ChoiceLine = z.output<typeof choiceSchema>;

interface Choice {
  list: List;
  /** A host's name, or a project's key. */
  subject: string;
  /** What stands for it in this home's settings. */
  entry: string;
  count: number;
  remote_count: number;
}

const isOfProjects = (list: List) => list.endsWith('Projects');
const holds = ({ count }: { count: number }) => count % 2 === 1;
const choicesOf = (store: Store, list: List) => store.all<Choice>('SELECT * FROM sync_choices WHERE list = ?', list);

function subjectOf(store: Store, list: List, entry: string): string {
  const project = isOfProjects(list) ? travellingProject(store, entry) : undefined;
  return project ? projectKey(project) : entry;
}

function isAbout(store: Store, choice: Choice, entry: string): boolean {
  const isSameEntry = mergedId(store, entry) === mergedId(store, choice.entry);
  return isSameEntry || subjectOf(store, choice.list, entry) === choice.subject;
}

function save(store: Store, choice: Choice): void {
  store.run('INSERT OR REPLACE INTO sync_choices VALUES (@list, @subject, @entry, @count, @remote_count)', choice);
}

/** Counts what the user has changed here. To keep out wins over a letting in that this home has not heard of. */
function countChanges(store: Store, list: List, arriving: ChoiceLine[]): void {
  const listed = readSettings(store)[list];
  for (const choice of choicesOf(store, list).filter(holds)) {
    if (!listed.some((entry) => isAbout(store, choice, entry))) save(store, { ...choice, count: choice.count + 1 });
  }
  for (const entry of listed) {
    const choices = choicesOf(store, list);
    if (choices.some((choice) => holds(choice) && isAbout(store, choice, entry))) continue;
    const subject = subjectOf(store, list, entry);
    const before = choices.find((choice) => choice.subject === subject);
    const highest = arriving
      .filter(({ row }) => row.subject === subject)
      .reduce((most, { row }) => Math.max(most, row.count), before?.count ?? 0);
    const count = holds({ count: highest }) ? highest : highest + 1;
    save(store, { list, subject, entry, count, remote_count: before?.remote_count ?? 0 });
  }
}

function take(mio: Mio, { row: { list, subject, count }, project }: ChoiceLine): void {
  const { store } = mio;
  const before = choicesOf(store, list).find((choice) => choice.subject === subject);
  if (before && before.count >= count) {
    save(store, { ...before, remote_count: Math.max(count, before.remote_count) });
    return;
  }
  const entry = project && holds({ count }) ? admitProject(mio, project) : (before?.entry ?? subject);
  const choice = { list, subject, entry, count, remote_count: count };
  save(store, choice);
  const holding = choicesOf(store, list).filter(holds);
  const stays = (listed: string) => holding.some((other) => isAbout(store, other, listed));
  const kept = readSettings(store)[list].filter(stays);
  changeChoices(mio, { [list]: [...new Set(holds(choice) ? [...kept, entry] : kept)] });
}

export function mergeChoices(mio: Mio, arriving: ChoiceLine[]): void {
  mio.store.write([], () => {
    for (const list of LISTS) {
      // The latest first, so that an exclusion that was lifted long ago is never set here.
      const lines = arriving.filter(({ row }) => row.list === list).sort((a, b) => b.row.count - a.row.count);
      countChanges(mio.store, list, lines);
      for (const line of lines) take(mio, line);
    }
  });
}

export function choicesToSend(store: Store, all: boolean): ChoiceLine[] {
  return store
    .all<Choice>('SELECT * FROM sync_choices WHERE count > remote_count OR ?', Number(all))
    .map(({ list, subject, entry, count }) => {
      const project = isOfProjects(list) && holds({ count }) ? travellingProject(store, entry) : undefined;
      return { table: 'choices', row: { list, subject, count }, ...(project && { project }) };
    });
}

/** Call it inside a write. */
export function markChoicesSent(store: Store, lines: ChoiceLine[]): void {
  for (const { row } of lines)
    store.run('UPDATE sync_choices SET remote_count = @count WHERE list = @list AND subject = @subject', row);
}
