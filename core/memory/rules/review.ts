// What Mio has learned, and the user's say on it.

import type { Call } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { isoTime } from '../../base/system/text.ts';
import { MioError } from '../../contract/errors.ts';
import type { Learned, Lesson } from '../../contract/learning.ts';
import type { Unworded } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import { MAX_LESSONS } from '../../contract/note-limits.ts';
import type { Scope } from '../../contract/operation.ts';
import { dismissPitfall, listPitfalls } from '../fixes/pitfalls.ts';
import { changeNotes, requireNote } from '../notes/changes.ts';
import { IS_CURRENT, type NoteRow, noteRow, SELECT_NOTES, toNote } from '../notes/rows.ts';
import { commandsOf, createRule, learnedBy } from './rule-notes.ts';
import { evidenceOf, type Saying, sayingsOf } from './sayings.ts';
import { clearest, standingOf } from './standing.ts';
import { wordingOf } from './words/instructions.ts';
import { commandsIn, pathsIn } from './words/subjects.ts';

/** How many sessions were given a record. */
function timesGiven(store: Store, id: string): number {
  return (
    store.get<{ n: number }>('SELECT count(DISTINCT session_id) AS n FROM recalls WHERE record_id = ?', id)?.n ?? 0
  );
}

function backing(store: Store, id: string, fallbackTime: number) {
  const evidence = evidenceOf(store, id);
  const sessions = new Set(evidence.map(({ sessionId }) => sessionId)).size;
  return { evidence, sessions, timestamp: evidence.at(-1)?.timestamp ?? isoTime(fallbackTime) };
}

function noteLesson(store: Store, row: NoteRow): Unworded<Lesson> {
  const { id, content, project, projectId, paths } = toNote(row);
  const own = { commands: commandsOf(row), learnedBy: learnedBy(row) ?? null, given: timesGiven(store, id) };
  return { id, content, project, projectId, paths, ...own, ...backing(store, id, row.created_at) };
}

function proposalLesson(
  store: Store,
  { rule_id: id, quote, project_id: projectId, created_at }: Saying,
): Unworded<Lesson> {
  const project = store.get<{ name: string }>('SELECT name FROM projects WHERE id = ?', projectId)?.name ?? null;
  const subjects = { paths: pathsIn(quote), commands: commandsIn(quote) };
  return {
    id,
    content: wordingOf(quote),
    project,
    projectId,
    ...subjects,
    learnedBy: null,
    given: 0,
    ...backing(store, id, created_at),
  };
}

const mostSaidFirst = (left: Unworded<Lesson>, right: Unworded<Lesson>) =>
  right.sessions - left.sessions || right.timestamp.localeCompare(left.timestamp);

function notesOfKind(store: Store, projectId: string | null, kind: string): Unworded<Lesson>[] {
  const sql = `${SELECT_NOTES} WHERE kind = @kind AND ${IS_CURRENT}
    AND (@projectId IS NULL OR project_id = @projectId OR project_id IS NULL) ORDER BY created_at DESC LIMIT ${MAX_LESSONS}`;
  return store.all<NoteRow>(sql, { kind, projectId }).map((row) => noteLesson(store, row));
}

/** The clearest saying of each proposal. */
export function proposed(store: Store, projectId: string | null): Saying[] {
  const groups = store.all<{ id: string }>(
    `SELECT rule_id AS id FROM sayings WHERE (@projectId IS NULL OR project_id = @projectId) AND rule_id NOT IN (SELECT id FROM notes)
     GROUP BY rule_id HAVING NOT max(dismissed) AND (count(*) > 1 OR max(force = 'general'))
     ORDER BY count(*) DESC, max(created_at) DESC LIMIT ${MAX_LESSONS}`,
    { projectId },
  );
  return groups.flatMap(({ id }) => {
    const sayings = sayingsOf(store, id);
    const source = clearest(sayings);
    return source && standingOf(sayings) !== 'none' ? [source] : [];
  });
}

export function listLearned(scope: Scope, call: Call): Unworded<Learned> {
  const { store } = call.mio;
  const projectId = scopedProject(call, scope)?.id ?? null;
  return {
    rules: notesOfKind(store, projectId, 'rule').sort(mostSaidFirst),
    decisions: notesOfKind(store, projectId, 'decision'),
    pitfalls: listPitfalls(store, projectId),
    proposals: proposed(store, projectId)
      .map((source) => proposalLesson(store, source))
      .sort(mostSaidFirst),
  };
}

function requireSource(store: Store, id: string): Saying {
  const source = clearest(sayingsOf(store, id));
  if (!source) throw new MioError('not_found', say('There is no proposal or learned rule {id}.', { id }));
  return source;
}

function setDismissed(store: Store, id: string, isDismissed: boolean): void {
  store.run('UPDATE sayings SET dismissed = ?, decisions = decisions + 1 WHERE rule_id = ?', Number(isDismissed), id);
}

export function acceptProposal(mio: Mio, id: string, edited?: string): Unworded<Lesson> {
  const { store } = mio;
  return store.write('memory', () => {
    const source = requireSource(store, id);
    const content = edited && redact(edited);
    setDismissed(store, id, false);
    if (noteRow(store, id)) changeNotes(mio, [id], () => ({ content, archived_at: null }));
    else createRule(mio, [source], { content: content ?? wordingOf(source.quote) }, 'review');
    return noteLesson(store, requireNote(store, id));
  });
}

/** A rule is archived. Either way, saying it again does not bring it back. */
export function dismiss(mio: Mio, id: string, isDismissed: boolean): void {
  const { store, machine } = mio;
  store.write('memory', () => {
    if (dismissPitfall(store, id, isDismissed)) return;
    if (!noteRow(store, id)) requireSource(store, id);
    setDismissed(store, id, isDismissed);
    changeNotes(mio, [id], (note) => ({ archived_at: isDismissed ? (note.archived_at ?? machine.now()) : null }));
  });
}
