import { commandKey, hasPassed } from '../../agents/turns/command-steps.ts';
import { shapeOf } from '../../agents/turns/error-signature.ts';
import { remarksIn } from '../../agents/turns/remarks.ts';
import type { Store } from '../../base/store/store.ts';
import { derivedId } from '../../base/system/ids.ts';
import { clip } from '../../base/system/text.ts';
import type { TurnStep } from '../../contract/turns.ts';
import { putEntry, shelfOf } from '../index/entries.ts';
import { forgetRecalls } from '../recall-log/log.ts';
import { stepLines, storedTerms } from '../terms/text.ts';
import { overlap } from './cure.ts';
import { type Episode, episodesIn, looksBack } from './episodes.ts';
import { isOutgrown, outgrowEarlier } from './outgrow.ts';

export interface FixSource {
  id: string;
  project_id: string | null;
  host: string;
  session_id: string;
  agent_id: string | null;
  branch: string | null;
  cwd: string | null;
  started_at: number;
  ended_at: number | null;
  answer: string;
}

const MAX_ANSWER = 4000;

/** An answer is about the whole task, so only what names the error counts, or looks back on a pass that ended the turn. */
function fromAnswer({ answer }: FixSource, { errors, said }: Episode, rest: TurnStep[]): string[] {
  const lines = errors.map(({ line }) => line);
  const names = (remark: string) =>
    errors.some(({ rule }) => rule && remark.includes(rule)) || (said.length === 0 && overlap(remark, lines) > 1);
  const isAbout = (remark: string) => names(remark) || (rest.length === 0 && looksBack(remark));
  return remarksIn(answer.slice(0, MAX_ANSWER)).filter(isAbout).slice(0, 2);
}

/** `rest` is what followed the cure in its turn. */
function storeFix(store: Store, turn: FixSource, failedTurnId: string, episode: Episode, rest: TurnStep[]): void {
  const { errors, steps, swap } = episode;
  const id = derivedId('fix', turn.id, commandKey(episode.command), errors[0]?.signature ?? '');
  if (store.get('SELECT 1 FROM fixes WHERE id = ?', id)) return;
  const row = {
    id,
    project_id: turn.project_id,
    turn_id: turn.id,
    failed_turn_id: failedTurnId,
    host: turn.host,
    session_id: turn.session_id,
    branch: turn.branch,
    cwd: turn.cwd,
    created_at: turn.ended_at ?? turn.started_at,
    command: clip(episode.command, 300),
    error: errors.map(({ line }) => line).join('\n'),
    steps: JSON.stringify(steps),
    said: JSON.stringify([...new Set([...episode.said, ...fromAnswer(turn, episode, rest)])]),
    instead: episode.instead ? clip(episode.instead, 300) : null,
    chief: errors[0]?.kind ? null : (errors.at(-1)?.signature ?? null),
    shape: (episode.instead && shapeOf(errors)) || null,
    plain: swap ? JSON.stringify(swap.plain) : null,
    replacement: swap ? JSON.stringify(swap.instead) : null,
    outgrown: Number(swap !== undefined && isOutgrown(store, turn, swap, rest)),
  };
  store.insertNew('fixes', row);
  const seq = store.get<{ seq: number }>('SELECT seq FROM fixes WHERE id = ?', id)?.seq ?? 0;
  for (const [line, { signature }] of errors.entries())
    store.run('INSERT INTO fix_signatures VALUES (?, ?, ?)', signature, seq, line);
  const terms = storedTerms([row.command, row.error, row.instead ?? '', ...stepLines(steps)]);
  putEntry(store, 'fix', seq, shelfOf(turn.project_id), terms);
}

/** The turn before, if it had errors: "run the tests" and "now fix it" are often two prompts. */
function failedTurnBefore(store: Store, turn: FixSource): { id: string; steps: TurnStep[] } | undefined {
  // SQLite plans a statement anew for each value that it compares straight with an indexed column.
  const before = store.get<{ id: string; steps: string | null }>(
    `SELECT id, iif((tool_errors > 0 OR verification = 'failed') AND NOT undone, steps, NULL) AS steps FROM turns INDEXED BY turns_by_session
     WHERE session_id = concat(@session_id) AND started_at < @started_at + 0
       AND +host = @host AND +agent_id IS @agent_id AND +project_id IS @project_id
     ORDER BY started_at DESC LIMIT 1`,
    turn,
  );
  return before?.steps ? { id: before.id, steps: JSON.parse(before.steps) } : undefined;
}

/** Keeps how this turn got rid of errors, and drops the workarounds that it shows are needed no more. */
export function learnFixes(store: Store, turn: FixSource, steps: TurnStep[]): void {
  // Even a delete that finds nothing makes the full-text index write out its buffer, which slows a long import.
  if (store.get('SELECT 1 FROM fixes WHERE turn_id = concat(?)', turn.id))
    store.run('DELETE FROM fixes WHERE turn_id = ?', turn.id);
  if (!steps.some((step) => step.type === 'command')) return;
  outgrowEarlier(store, turn, steps);
  const before = failedTurnBefore(store, turn);
  const all = [...(before?.steps ?? []), ...steps];
  if (!all.some((step) => step.type === 'command' && hasPassed(step) === false)) return;
  const start = all.length - steps.length;
  for (const episode of episodesIn(all).filter(({ curedAt }) => curedAt >= start)) {
    const failedTurnId = before && episode.failedAt < start ? before.id : turn.id;
    storeFix(store, turn, failedTurnId, episode, all.slice(episode.curedAt + 1));
  }
}

export function relearnFixes(store: Store, turnId: string): void {
  const turn = store.get<FixSource & { steps: string }>(
    `SELECT id, project_id, host, session_id, agent_id, branch, cwd, started_at, ended_at, steps, answer
     FROM turns WHERE id = ?`,
    turnId,
  );
  if (turn) learnFixes(store, turn, JSON.parse(turn.steps));
}

export function dropFixes(store: Store, turnId: string): void {
  const quoting = 'FROM fixes WHERE turn_id = @turnId OR failed_turn_id = @turnId';
  for (const { id } of store.all<{ id: string }>(`SELECT id ${quoting}`, { turnId })) forgetRecalls(store, id);
  store.run(`DELETE ${quoting}`, { turnId });
}
