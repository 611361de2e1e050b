// Makes notes of sayings. Call each inside a write.
import { extraFields } from '../../base/store/extra-fields.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { readTombstones } from '../../base/tombstones/tombstones.ts';
import type { LearnedBy } from '../../contract/learning.ts';
import { storedCues, storedPaths } from '../notes/fields.ts';
import { IS_CURRENT, IS_OWN, type NoteRow, noteRow, SELECT_NOTES } from '../notes/rows.ts';
import { supersedeNotes } from '../notes/supersede.ts';
import { adoptNote } from '../notes/writes.ts';
import { fingerprint } from '../terms/similarity.ts';
import { type Saying, sayingsOf } from './sayings.ts';
import { clearest, standingOf } from './standing.ts';
import { contradicts, gistOf } from './words/gist.ts';
import { wordingOf } from './words/instructions.ts';
import { commandsIn, pathsIn } from './words/subjects.ts';

export interface Wording {
  content: string;
  kind?: 'rule' | 'decision';
  cues?: string[];
  paths?: string[];
  commands?: string[];
}

/** Undefined for a note that was written, and not learned. */
export function learnedBy(note: Pick<NoteRow, 'extra'>): LearnedBy | undefined {
  const { learnedBy: by } = extraFields(note.extra);
  return by === 'words' || by === 'agent' || by === 'review' ? by : undefined;
}

export function commandsOf(note: NoteRow): string[] {
  const { commands } = extraFields(note.extra);
  const given = Array.isArray(commands) ? commands.filter((command) => typeof command === 'string') : [];
  return [...new Set([...given, ...commandsIn(note.content)])];
}

/** Says that the note's text comes from these sayings, so that it goes when they do. */
export function markWorded(store: Store, sources: Saying[], content: string): void {
  for (const { id } of sources) store.run('UPDATE sayings SET worded = ? WHERE id = ?', fingerprint(content), id);
}

function lastSaidAt(store: Store, note: NoteRow): number {
  return Math.max(note.created_at, ...sayingsOf(store, note.id).map(({ created_at }) => created_at));
}

/** Of two rules that contradict each other, the one that was said later stays. A pin is left to the user. */
function settleContradictions(mio: Mio, note: NoteRow): void {
  const { store } = mio;
  const gist = gistOf(note.content);
  const rivals = store
    .all<NoteRow>(
      `${SELECT_NOTES} WHERE project_id IS ? AND kind = 'rule' AND ${IS_CURRENT} AND ${IS_OWN} AND id != ?`,
      note.project_id,
      note.id,
    )
    .filter((other) => !other.pinned && contradicts(gist, gistOf(other.content)));
  const saidAt = lastSaidAt(store, note);
  const later = rivals.find((other) => lastSaidAt(store, other) > saidAt);
  const earlier = rivals.filter((other) => lastSaidAt(store, other) < saidAt).map(({ id }) => id);
  if (later) supersedeNotes(mio, [note.id], later.id);
  else if (earlier.length > 0) supersedeNotes(mio, earlier, note.id);
}

/** `sources` are the sayings that the wording was made from. */
export function createRule(mio: Mio, sources: [Saying, ...Saying[]], wording: Wording, by: LearnedBy): void {
  const { store, machine } = mio;
  const [source] = sources;
  const { content, kind = 'rule', cues = [], paths = [], commands = [] } = wording;
  adoptNote(mio, {
    id: source.rule_id,
    project_id: source.project_id,
    kind,
    content,
    cues: storedCues(cues),
    paths: storedPaths([...paths, ...pathsIn(content)], null),
    host: source.host,
    session_id: source.session_id,
    created_at: source.created_at,
    // What any machine would derive alike must not replace, in an import, what the user has since made of it.
    updated_at: by === 'words' ? source.created_at : machine.now(),
    extra: JSON.stringify({ learnedBy: by, ...(commands.length > 0 && { commands }) }),
  });
  markWorded(store, sources, content);
  const note = noteRow(store, source.rule_id);
  if (note?.kind === 'rule') settleContradictions(mio, note);
}

export function isForgotten({ machine }: Mio, ruleId: string): boolean {
  return readTombstones(machine).covers({ id: ruleId, time: machine.now() });
}

/** Makes a rule of a group of sayings, if they now amount to one. */
export function settle(mio: Mio, ruleId: string): void {
  const { store } = mio;
  if (noteRow(store, ruleId) || isForgotten(mio, ruleId)) return;
  const sayings = sayingsOf(store, ruleId);
  const source = clearest(sayings);
  if (source && standingOf(sayings) === 'rule')
    createRule(mio, [source], { content: wordingOf(source.quote) }, 'words');
}
