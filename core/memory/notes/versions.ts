// How two stores' copies of a note become one, in any order and without a clock. See docs/sync.md.
// Writers of notes know nothing of this: a field that differs from the hash in its version has been edited.
import { hash } from 'node:crypto';
import { z } from 'zod';
import { redact } from '../../base/redaction/redact.ts';
import type { NoteRow } from './rows.ts';

/** With the value that a field has before any edit. */
const BLANK = {
  content: null,
  kind: 'note',
  project_id: null,
  branch: null,
  pinned: 0,
  superseded_by: null,
  archived_at: null,
  extra: null,
} as const;
type Field = keyof typeof BLANK;
const FIELDS = Object.keys(BLANK) as Field[];

const LISTS = ['tags', 'paths', 'cues', 'inherited'] as const;
type List = (typeof LISTS)[number];

export type StoredNote = Omit<NoteRow, 'seq' | 'project'>;

const digestSchema = () => z.string().regex(/^[\da-f]{12}$/);

/** How many edits led to a value, and a hash of them. */
const editSchema = () => z.string().regex(/^\d{1,9}\.[\da-f]{12}$/);

export const versionsSchema = () =>
  z.strictObject({
    /** Each edited field's last edit, and the hash of the value that it left in this store. */
    fields: z.partialRecord(z.enum(FIELDS), z.tuple([editSchema(), digestSchema()])),
    /** The edits of the text that someone has seen and replaced. */
    past: z.array(editSchema()),
    /** By an item's hash, how often it was added and removed. It is in the list while that is odd. */
    lists: z.partialRecord(z.enum(LISTS), z.record(digestSchema(), z.int().min(1).max(1e9))),
  });
type Versions = z.output<ReturnType<typeof versionsSchema>>;
type Counts = Record<string, number>;

export const rivalsSchema = () => z.array(z.strictObject({ edit: editSchema(), text: z.string() }));
type Rival = z.output<ReturnType<typeof rivalsSchema>>[number];

const digest = (...values: unknown[]) => hash('sha256', JSON.stringify(values)).slice(0, 12);

/** The same for a value and its redacted copy, so that a hash that travels is no way to guess a secret. */
const publicDigest = (value: unknown, after = '') =>
  digest(after, redact(typeof value === 'string' ? value : JSON.stringify(value)));

const depthOf = (edit = '0') => Number.parseInt(edit, 10);

export function compareEdits(one = '0', other = '0'): number {
  return depthOf(one) - depthOf(other) || Number(one > other) - Number(one < other);
}

const versionsOf = (note: StoredNote): Versions => JSON.parse(note.versions ?? '{"fields":{},"past":[],"lists":{}}');
const itemsOf = (note: StoredNote, list: List): unknown[] => JSON.parse(note[list] ?? '[]');
const byDigest = (items: unknown[]) => new Map(items.map((item) => [publicDigest(item), item]));
const sortedSet = (items: string[]) => [...new Set(items)].sort();
const jsonUnlessEmpty = (items: unknown[]) => (items.length > 0 ? JSON.stringify(items) : null);
const isPresent = (count = 0) => count % 2 === 1;

export const lastEdit = (note: StoredNote, field: Field): string | undefined => versionsOf(note).fields[field]?.[0];
export const twinsOf = (note: Pick<NoteRow, 'twins'>): string[] => JSON.parse(note.twins ?? '[]');
const rivalsOf = (note: StoredNote): Rival[] => JSON.parse(note.rivals ?? '[]');

/** In one spelling, so that equal versions are equal text. `edits` are taken to have left the note's values. */
function withVersions(
  note: StoredNote,
  edits: (field: Field) => string | undefined,
  past: string[],
  counts: (list: List) => Counts,
): StoredNote {
  const fields = FIELDS.flatMap((field) => {
    const edit = edits(field);
    return edit ? [[field, [edit, digest(note[field])]]] : [];
  });
  const lists = LISTS.flatMap((list) => {
    const entries = Object.entries(counts(list)).sort(([one], [other]) => (one < other ? -1 : 1));
    return entries.length > 0 ? [[list, Object.fromEntries(entries)]] : [];
  });
  const versions = { fields: Object.fromEntries(fields), past: sortedSet(past), lists: Object.fromEntries(lists) };
  return { ...note, versions: JSON.stringify(versions) };
}

/** For a copy whose values differ without an edit: it was redacted, or its project has another id here. */
export function sealed(note: StoredNote, alsoPast: string[] = []): StoredNote {
  const { fields, past, lists } = versionsOf(note);
  return withVersions(
    note,
    (field) => fields[field]?.[0],
    [...past, ...alsoPast],
    (list) => lists[list] ?? {},
  );
}

/** Gives a version to whatever has changed since the note last got one. */
export function stamped(note: StoredNote): StoredNote {
  const { fields, past, lists } = versionsOf(note);
  // Of two copies from before there were versions, the one that was edited is the later.
  const firstDepth = note.versions === null && note.updated_at !== note.created_at ? 2 : 1;

  function editOf(field: Field): string | undefined {
    const [edit, left = digest(BLANK[field])] = fields[field] ?? [];
    if (digest(note[field]) === left) return edit;
    return `${edit ? depthOf(edit) + 1 : firstDepth}.${publicDigest(note[field], edit)}`;
  }

  function countsOf(list: List): Counts {
    const counts = { ...lists[list] };
    const present = byDigest(itemsOf(note, list));
    for (const key of new Set([...Object.keys(counts), ...present.keys()])) {
      if (isPresent(counts[key]) !== present.has(key)) counts[key] = (counts[key] ?? 0) + 1;
    }
    return counts;
  }

  const lastText = fields.content?.[0];
  const replaced = lastText && editOf('content') !== lastText ? [lastText] : [];
  return withVersions(note, editOf, [...past, ...replaced], countsOf);
}

/** Equal for two copies if neither knows more than the other. */
export function knowledgeOf(note: StoredNote): string {
  const { fields, past, lists } = versionsOf(sealed(note));
  const edits = FIELDS.map((field) => fields[field]?.[0]);
  return JSON.stringify([note.id, edits, past, lists, twinsOf(note), rivalsOf(note).map(({ edit }) => edit)]);
}

export function withoutRivals(note: StoredNote): StoredNote {
  const dismissed = rivalsOf(note).map(({ edit }) => edit);
  return sealed({ ...note, rivals: null }, dismissed);
}

function joinList(ours: StoredNote, theirs: StoredNote, list: List): { counts: Counts; json: string | null } {
  const counts = { ...versionsOf(ours).lists[list] };
  for (const [key, count] of Object.entries(versionsOf(theirs).lists[list] ?? {}))
    counts[key] = Math.max(count, counts[key] ?? 0);
  const known = new Map([...byDigest(itemsOf(theirs, list)), ...byDigest(itemsOf(ours, list))]);
  const keys = [...known.keys()].filter((key) => isPresent(counts[key]));
  const hasJustThese = (note: StoredNote) =>
    String([...byDigest(itemsOf(note, list)).keys()].sort()) === String(keys.toSorted());
  // A list that one side already has keeps its order.
  const whole = [ours, theirs].find(hasJustThese);
  if (whole) return { counts, json: whole[list] };
  const items = keys.sort().map((key) => known.get(key));
  return { counts, json: list === 'inherited' ? jsonUnlessEmpty(items) : JSON.stringify(items) };
}

/** The texts that nobody has replaced, but for the winner. One that reads like an earlier in the list is past. */
function joinTexts(ours: StoredNote, theirs: StoredNote, winner: StoredNote): { rivals: Rival[]; past: string[] } {
  const past = new Set([ours, theirs].flatMap((note) => versionsOf(note).past));
  const candidates = [ours, theirs]
    .flatMap((note) => [{ edit: lastEdit(note, 'content') ?? '', text: note.content }, ...rivalsOf(note)])
    .filter(({ edit }) => edit && edit !== lastEdit(winner, 'content') && !past.has(edit))
    .sort((one, other) => compareEdits(other.edit, one.edit));
  const rivals: Rival[] = [];
  for (const [edit, copies] of Map.groupBy(candidates, ({ edit }) => edit)) {
    const text = redact(copies[0]?.text ?? '');
    if (text === redact(winner.content) || rivals.some((rival) => rival.text === text)) past.add(edit);
    else rivals.push({ edit, text });
  }
  return { rivals, past: [...past] };
}

/** Both must be stamped. They may be twins, of which the smaller id stays. */
export function joined(ours: StoredNote, theirs: StoredNote): StoredNote {
  const winnerOf = (field: Field) => (compareEdits(lastEdit(theirs, field), lastEdit(ours, field)) > 0 ? theirs : ours);
  const first = theirs.id < ours.id ? theirs : ours;
  const ids = [ours, theirs].flatMap((note) => [note.id, ...twinsOf(note)]);
  const lists = new Map(LISTS.map((list) => [list, joinList(ours, theirs, list)]));
  const { rivals, past } = joinTexts(ours, theirs, winnerOf('content'));
  const note: StoredNote = {
    ...first,
    ...Object.fromEntries(FIELDS.map((field) => [field, winnerOf(field)[field]])),
    ...Object.fromEntries(LISTS.map((list) => [list, lists.get(list)?.json])),
    rivals: jsonUnlessEmpty(rivals),
    twins: jsonUnlessEmpty(sortedSet(ids).filter((id) => id !== first.id)),
    reuse_count: Math.max(ours.reuse_count, theirs.reuse_count),
    updated_at: Math.max(ours.updated_at, theirs.updated_at),
  };
  return withVersions(
    note,
    (field) => lastEdit(winnerOf(field), field),
    past,
    (list) => lists.get(list)?.counts ?? {},
  );
}
