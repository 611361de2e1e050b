// A note that replaces others takes over what made them arrive. It remembers what came from whom, so that undoing the
// replacement gives it back, and forgetting a note reaches it. Call these inside a write.
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import type { Note } from '../../contract/memory.ts';
import { changeNotes, requireNote } from './changes.ts';
import { distinctTags, mostTellingKind, storedCues } from './fields.ts';
import { toNote } from './rows.ts';

const LISTS = ['tags', 'paths', 'cues'] as const;
type List = (typeof LISTS)[number];
type Lists = Record<List, string[]>;

export type Offer = Pick<Note, 'id'> & Partial<Pick<Note, List | 'pinned' | 'kind'>>;

/** What one note gave its heir, beyond what the heir had of its own. */
interface Bequest extends Lists {
  from: string;
  by: 'merging' | 'superseding';
  pinned: boolean;
  kind?: { own: string; given: string };
}

const eachList = (make: (list: List) => string[]): Lists => ({
  tags: make('tags'),
  paths: make('paths'),
  cues: make('cues'),
});
const itemsOf = (holders: Lists[], list: List) => new Set(holders.flatMap((holder) => holder[list]));
const except = (items: Iterable<string>, others: Set<string>) => [...items].filter((item) => !others.has(item));
const hasItems = (lists: Lists) => LISTS.some((list) => lists[list].length > 0);
const givenKinds = (bequests: Bequest[]) => bequests.flatMap(({ kind }) => kind?.given ?? []);

/** The heir's kind but for its bequests. One that the user has set since counts as its own. */
const ownKind = (heir: Note, bequests: Bequest[]) =>
  bequests.find(({ kind }) => kind?.given === heir.kind)?.kind?.own ?? heir.kind;

function readHeir(store: Store, id: string): { heir: Note; bequests: Bequest[] } {
  const row = requireNote(store, id);
  return { heir: toNote(row), bequests: JSON.parse(row.inherited ?? '[]') };
}

function saveHeir(mio: Mio, { id, tags, paths, cues, pinned, kind }: Note, bequests: Bequest[]): void {
  const kept = bequests.filter((bequest) => hasItems(bequest) || bequest.pinned || bequest.kind);
  changeNotes(mio, [id], () => ({
    tags: JSON.stringify(distinctTags(tags)),
    paths: JSON.stringify(paths),
    cues: storedCues(cues),
    pinned: Number(pinned),
    kind,
    inherited: kept.length > 0 ? JSON.stringify(kept) : null,
  }));
}

export function inherit(mio: Mio, heirId: string, by: Bequest['by'], offers: Offer[]): void {
  const { heir, bequests: earlier } = readHeir(mio.store, heirId);
  const own = eachList((list) => except(heir[list], itemsOf(earlier, list)));
  const hasOwnPin = heir.pinned && !earlier.some(({ pinned }) => pinned);
  const kind = ownKind(heir, earlier);
  const added = offers.map(
    (offer): Bequest => ({
      from: offer.id,
      by,
      ...eachList((list) => offer[list]?.filter((item) => !own[list].includes(item)) ?? []),
      pinned: Boolean(offer.pinned) && !hasOwnPin,
      ...(offer.kind && mostTellingKind([kind, offer.kind]) !== kind && { kind: { own: kind, given: offer.kind } }),
    }),
  );
  const enriched = {
    ...heir,
    // Where there are too many cues the last stay, which must be its own.
    ...eachList((list) =>
      list === 'cues'
        ? [...except(itemsOf(added, list), new Set(heir.cues)), ...heir.cues]
        : [...itemsOf([heir, ...added], list)],
    ),
    pinned: heir.pinned || added.some(({ pinned }) => pinned),
    kind: mostTellingKind([heir.kind, ...givenKinds(added)]),
  };
  saveHeir(mio, enriched, [...earlier, ...added]);
}

function heirsOf(store: Store, givers: Set<string>): string[] {
  return store
    .all<{ id: string }>(
      `SELECT id FROM notes WHERE inherited IS NOT NULL AND EXISTS (
         SELECT 1 FROM json_each(inherited) WHERE value ->> 'from' IN (SELECT value FROM json_each(?)))`,
      JSON.stringify([...givers]),
    )
    .map(({ id }) => id);
}

/** Cuts down these notes' bequests, and takes from each heir what no other still gives. Heirs of heirs lose it too. */
function withdraw(
  mio: Mio,
  ids: readonly string[],
  cut: (bequest: Bequest) => Bequest[],
  undoesStanding: boolean,
): void {
  const givers = new Set(ids);
  for (const id of heirsOf(mio.store, givers)) {
    const { heir, bequests } = readHeir(mio.store, id);
    const left = bequests.flatMap((bequest) => (givers.has(bequest.from) ? cut(bequest) : bequest));
    const lost = eachList((list) => except(itemsOf(bequests, list), itemsOf(left, list)));
    const without = (lists: Lists) => eachList((list) => lists[list].filter((item) => !lost[list].includes(item)));
    const losesPin = bequests.some(({ pinned }) => pinned) && !left.some(({ pinned }) => pinned);
    const own = ownKind(heir, bequests);
    const standing = {
      pinned: heir.pinned && !losesPin,
      kind: own === heir.kind ? own : mostTellingKind([own, ...givenKinds(left)]),
    };
    saveHeir(mio, { ...heir, ...without(heir), ...(undoesStanding && standing) }, left);
    const isReplaced = heir.archived || heir.supersededBy;
    if (isReplaced && hasItems(lost)) withdraw(mio, [id], (next) => [{ ...next, ...without(next) }], false);
  }
}

/** When the merging or superseding of these notes is undone. */
export function giveBack(mio: Mio, ids: readonly string[], by: Bequest['by']): void {
  withdraw(mio, ids, (bequest) => (bequest.by === by ? [] : [bequest]), true);
}

/** When these notes are forgotten. Their heirs lose their words, and keep a pin or a kind. */
export function takeBack(mio: Mio, ids: readonly string[]): void {
  if (ids.length > 0) withdraw(mio, ids, () => [], false);
}
