// Forgetting reaches sayings, and the rules that were made from them. Call each inside a write.
import type { Mio } from '../../base/store/mio.ts';
import { readTombstones } from '../../base/tombstones/tombstones.ts';
import { changeNotes } from '../notes/changes.ts';
import { eraseNotes } from '../notes/erase.ts';
import { storedPaths } from '../notes/fields.ts';
import { type NoteRow, noteRow } from '../notes/rows.ts';
import { annotateNote } from '../notes/writes.ts';
import { fingerprint } from '../terms/similarity.ts';
import { learnedBy, markWorded } from './rule-notes.ts';
import { type Saying, sayingsOf } from './sayings.ts';
import { clearest, standingOf } from './standing.ts';
import { wordingOf } from './words/instructions.ts';
import { pathsIn } from './words/subjects.ts';

function reword(mio: Mio, note: NoteRow, source: Saying): void {
  const content = wordingOf(source.quote);
  changeNotes(mio, [note.id], () => ({ content, cues: '[]', paths: storedPaths(pathsIn(content), null) }));
  annotateNote(mio, note.id, { commands: undefined });
  markWorded(mio.store, [source], content);
}

/** A learned note goes with its evidence, and loses the words that came from the part that is gone. */
function reconsider(mio: Mio, ruleId: string, lost: Saying[]): void {
  const { store } = mio;
  const note = noteRow(store, ruleId);
  if (!note || !learnedBy(note)) return;
  const left = sayingsOf(store, ruleId);
  const source = clearest(left);
  const wasChosen = learnedBy(note) !== 'words' || note.pinned === 1 || note.updated_at !== note.created_at;
  if (!source || (!wasChosen && standingOf(left) !== 'rule')) eraseNotes(mio, [ruleId]);
  else if (lost.some(({ worded }) => worded === fingerprint(note.content))) reword(mio, note, source);
}

export function dropSayings(mio: Mio, sayings: Saying[]): void {
  const { store } = mio;
  for (const [ruleId, lost] of Map.groupBy(sayings, ({ rule_id }) => rule_id)) {
    store.write('memory', () => {
      for (const { id } of lost) store.run('DELETE FROM sayings WHERE id = ?', id);
      if (lost.some(({ dismissed }) => dismissed))
        store.run('UPDATE sayings SET dismissed = 1 WHERE rule_id = ?', ruleId);
      reconsider(mio, ruleId, lost);
    });
  }
}

function wasForgotten({ machine }: Mio, { id, turn_id, session_id, project_id, created_at }: Saying): boolean {
  const { covers } = readTombstones(machine);
  const isNamed = covers({ id: turn_id, time: Number.POSITIVE_INFINITY });
  return isNamed || covers({ id, sessionId: session_id, projectId: project_id, time: created_at });
}

/** Retention is for turns and spares notes, so a note keeps the words that it was made from. */
function outlivesTurn(mio: Mio, saying: Saying): boolean {
  const hasExpired = saying.created_at <= readTombstones(mio.machine).expiredUntil;
  return hasExpired && noteRow(mio.store, saying.rule_id) !== undefined && !wasForgotten(mio, saying);
}

/** Before a turn is deleted. */
export function unhearTurn(mio: Mio, turnId: string): void {
  const { store } = mio;
  const sayings = store.all<Saying>('SELECT * FROM sayings WHERE turn_id = ?', turnId);
  dropSayings(
    mio,
    sayings.filter((saying) => !outlivesTurn(mio, saying)),
  );
  store.run('UPDATE sayings SET outlived = 1 WHERE turn_id = ?', turnId);
  store.run('DELETE FROM unheard_turns WHERE id = ?', turnId);
  store.run('DELETE FROM studied_turns WHERE id = ?', turnId);
}

/** After a forgetting, an import or a restore: drops the sayings whose turn is not to be here. Answers whether there were any. */
export function dropStraySayings(mio: Mio): boolean {
  const turnless = mio.store.all<Saying>('SELECT * FROM sayings WHERE turn_id NOT IN (SELECT id FROM turns)');
  const strays = turnless.filter((saying) => !saying.outlived || wasForgotten(mio, saying));
  dropSayings(mio, strays);
  return strays.length > 0;
}

/** The turns of a forgotten rule stay, and must not bring it back. */
export function dismissForgotten({ store }: Mio, noteIds: readonly string[]): void {
  for (const id of noteIds) {
    store.run('DELETE FROM sayings WHERE rule_id = ? AND outlived', id);
    store.run(
      `UPDATE sayings SET dismissed = 1, worded = NULL, decisions = decisions + 1
       WHERE rule_id = ? AND (NOT dismissed OR worded IS NOT NULL)`,
      id,
    );
  }
}
