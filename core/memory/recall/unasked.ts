// What an agent is told without asking. Each function returns the wrapped text and logs it, or null for silence.
// Hooks load this file, so nothing here may import zod.

import { SELECT_TURNS, type TurnRow } from '../../agents/turns/rows.ts';
import { type ProjectPlace, repositoryPath } from '../../base/projects/identity.ts';
import { realFolder } from '../../base/projects/locate.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { say } from '../../contract/message.ts';
import { type FixRow, IS_UNDISMISSED, SELECT_FIXES, toFix } from '../fixes/fixes.ts';
import { seesNotesOf } from '../index/filter.ts';
import { parseQuery } from '../index/query.ts';
import type { Vector } from '../model/vector.ts';
import { outdatedNotes } from '../notes/outdated.ts';
import { type NoteRow, SELECT_NOTES, successors } from '../notes/rows.ts';
import { matcherOf } from '../search/excerpt.ts';
import { isAllChatter } from '../terms/chatter.ts';
import { currentNotes } from './current-notes.ts';
import { type Audience, deliver, type Listener, listenerOf } from './delivery.ts';
import { covers } from './globs.ts';
import { type Item, noteItem, turnItem } from './items.ts';
import { fixItems, knownFixItems, workaroundItems } from './pitfalls.ts';
import { type Relevant, relevantRecords } from './relevance.ts';
import { commandRules, heedingRules } from './rules.ts';

const MAX_PROMPT_ITEMS = 3;
const MAX_PATH_NOTES = 2000;
/** Of a longer prompt, the start and the end are read. */
const PROMPT_LENGTH = 4000;

const scopeOf = ({ projectId, around, withheld }: Listener) => ({
  projectId,
  around: around.map(({ id }) => id),
  unseen: withheld,
});

const sharedWords = ({ words }: Relevant) =>
  words.length > 0
    ? say('shares with the prompt: {words|, }', { words: words.slice(0, 6) })
    : say('close to the prompt in meaning');

/** A superseded or outdated note gives way to the one that replaced it. */
function relevantNoteItems(store: Store, to: Listener, relevant: Relevant[]): Item[] {
  const found = relevant.flatMap((match) => {
    const row = store.get<NoteRow>(`${SELECT_NOTES} WHERE seq = ?`, match.entry.seq);
    return row && !to.withheld.includes(row.id) ? [{ row, match }] : [];
  });
  const outdated = outdatedNotes(found.map(({ row }) => row));
  return found.flatMap(({ row, match }) => {
    const note = outdated.get(row.id) ?? successors(store, row).at(-1) ?? row;
    const isVisible = note.archived_at === null && seesNotesOf(scopeOf(to), note.project_id);
    if (!isVisible || note.session_id === to.sessionId) return [];
    return [noteItem(store, note, note === row ? sharedWords(match) : say('replaces a note that matches the prompt'))];
  });
}

function historyItem(store: Store, match: Relevant, prompt: string): Item | undefined {
  const { type, seq } = match.entry;
  if (type === 'fix') {
    const fix = store.get<FixRow>(`${SELECT_FIXES} WHERE seq = ? AND ${IS_UNDISMISSED}`, seq);
    return fix && fixItems(store, toFix(fix), sharedWords(match))[0];
  }
  const turn = store.get<TurnRow>(
    `${SELECT_TURNS} WHERE seq = ? AND outcome = 'success' AND answer != '' AND NOT undone AND origin != 'program'`,
    seq,
  );
  return (
    turn && turnItem(store, turn, sharedWords(match), { match: matcherOf(parseQuery(prompt)), scores: match.pieces })
  );
}

/** What a prompt is about. The name of a slash command says only what to do. */
export const withoutCommand = (prompt: string) => prompt.replace(/^\s*\/[\w:-]+(?=\s|$)/, '');

/** `vector` is the meaning of the prompt `withoutCommand`. */
export function promptContext(mio: Mio, audience: Audience, fullPrompt: string, vector?: Vector): string | null {
  const { store } = mio;
  // A wake reaches some hosts as a prompt.
  if (/^\s*<mio-/.test(fullPrompt) || isAllChatter(fullPrompt)) return null;
  const to = listenerOf(mio, audience);
  if (!to) return null;
  const half = PROMPT_LENGTH / 2;
  const prompt = redact(
    fullPrompt.length > PROMPT_LENGTH ? `${fullPrompt.slice(0, half)}\n${fullPrompt.slice(-half)}` : fullPrompt,
  );
  const relevant = relevantRecords(store, withoutCommand(prompt), {
    filter: scopeOf(to),
    now: mio.machine.now(),
    sessionId: to.sessionId,
    branch: to.place.branch,
    vector,
  });
  const notes = relevant.filter(({ entry }) => entry.type === 'note').slice(0, MAX_PROMPT_ITEMS);
  const history = relevant.filter(({ entry }) => entry.type !== 'note').slice(0, 3);
  const fixes = knownFixItems(mio, to, prompt);
  const earlier =
    fixes[0] ??
    Iterator.from(history)
      .map((match) => historyItem(store, match, prompt))
      .find(Boolean);
  const items = [...relevantNoteItems(store, to, notes), ...(earlier ? [earlier] : [])];
  return deliver(mio, to, 'prompt', heedingRules(store, to, items));
}

/** `output` is what the failed command printed. */
export function failureContext(mio: Mio, audience: Audience, output: string): string | null {
  const to = listenerOf(mio, audience);
  return to ? deliver(mio, to, 'failure', knownFixItems(mio, to, output)) : null;
}

/** The rules and workarounds for a command line that an agent is about to run, or has run. */
export function commandContext(mio: Mio, audience: Audience, line: string): string | null {
  const { store } = mio;
  const mayApply = store.get(
    `SELECT 1 FROM notes WHERE kind = 'rule' UNION ALL SELECT 1 FROM fixes WHERE plain IS NOT NULL AND NOT outgrown
     UNION ALL SELECT 1 FROM trusted_repositories`,
  );
  const to = mayApply !== undefined && listenerOf(mio, audience);
  return to
    ? deliver(mio, to, 'command', [...commandRules(store, to, line), ...workaroundItems(store, to, line)])
    : null;
}

/** `paths` are absolute, or relative to the audience's folder. */
export function fileContext(mio: Mio, audience: Audience, paths: string[]): string | null {
  const to = listenerOf(mio, audience);
  if (!to) return null;
  const cwd = realFolder(audience.cwd);
  const within = ({ root }: ProjectPlace) =>
    paths.slice(0, 50).map((path) => repositoryPath(root, cwd, realFolder(path)));
  const own = within(to.place);
  const outer = new Map<string | null, string[]>(to.around.map((place) => [place.id, within(place)]));
  const items = currentNotes(mio.store, to, "paths != '[]'", MAX_PATH_NOTES).flatMap((note) => {
    const touched = outer.get(note.project_id) ?? own;
    const globs: string[] = JSON.parse(note.paths);
    const glob = globs.find((candidate) => touched.some((path) => covers(candidate, path)));
    return glob ? [noteItem(mio.store, note, say('tied to {glob}', { glob }))] : [];
  });
  return deliver(mio, to, 'file', heedingRules(mio.store, to, items));
}
