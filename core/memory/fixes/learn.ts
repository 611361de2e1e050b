import { commandKey, errorSignatures, hasPassed, unmasked } from '../../agents/turns/error-signature.ts';
import type { Store } from '../../base/store/store.ts';
import { derivedId } from '../../base/system/ids.ts';
import { clip } from '../../base/system/text.ts';
import type { TurnStep } from '../../contract/turns.ts';
import { putEntry, shelfOf } from '../index/entries.ts';
import { forgetRecalls } from '../recall-log/log.ts';
import { stepLines, storedTerms } from '../terms/text.ts';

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
}

interface Failure {
  turnId: string;
  error: string;
  /** The key of the whole line, if its exit code showed the failure. */
  line: string | undefined;
  /** Its place among the steps of the turns that were read. */
  at: number;
}

const MAX_STEPS = 12;
const MAX_OPEN_FAILURES = 5;
/** Commands that only look around cure nothing. */
const LOOKS_ONLY =
  /^(?:cat|ls|pwd|echo|grep|rg|find|fd|head|tail|less|wc|which|type|tree|stat|file|nl|ps|sleep|sed -n|git (?:status|diff|log|show|blame|grep))\b[^>]*$/;

function remedy(steps: TurnStep[], key: string): TurnStep[] {
  const kept = new Map<string, TurnStep>();
  for (const step of steps) {
    if (step.type === 'edit') kept.set(step.path, step);
    if (step.type !== 'command' || hasPassed(step) === false) continue;
    const other = commandKey(step.command);
    if (unmasked(other) === key || LOOKS_ONLY.test(other)) continue;
    kept.set(other, { type: 'command', command: clip(step.command, 300), exitCode: step.exitCode });
  }
  return [...kept.values()].slice(-MAX_STEPS);
}

function storeFix(store: Store, turn: FixSource, command: string, failure: Failure, steps: TurnStep[]): void {
  const signatures = errorSignatures(failure.error);
  if (!signatures[0] || steps.length === 0) return;
  const id = derivedId('fix', turn.id, commandKey(command), signatures[0].signature);
  if (store.get('SELECT 1 FROM fixes WHERE id = ?', id)) return;
  const error = clip(signatures.map(({ line }) => line).join('\n'), 1000);
  const { lastInsertRowid } = store.run(
    `INSERT INTO fixes (id, project_id, turn_id, failed_turn_id, host, session_id, branch, cwd, created_at, command, error, steps)
     VALUES (@id, @project_id, @turnId, @failedTurnId, @host, @session_id, @branch, @cwd, @time, @command, @error, @steps)`,
    {
      ...turn,
      id,
      turnId: turn.id,
      failedTurnId: failure.turnId,
      time: turn.ended_at ?? turn.started_at,
      command: clip(command, 300),
      error,
      steps: JSON.stringify(steps),
    },
  );
  const seq = Number(lastInsertRowid);
  for (const { signature } of signatures) store.run('INSERT INTO fix_signatures VALUES (?, ?)', signature, seq);
  putEntry(store, 'fix', seq, shelfOf(turn.project_id), storedTerms([clip(command, 300), error, ...stepLines(steps)]));
}

/** The turn before, if it had errors: "run the tests" and "now fix it" are often two prompts. */
function failedTurnBefore(store: Store, turn: FixSource): { id: string; steps: TurnStep[] }[] {
  // SQLite plans a statement anew for each value that it compares straight with an indexed column.
  const before = store.get<{ id: string; steps: string | null }>(
    `SELECT id, iif((tool_errors > 0 OR verification = 'failed') AND NOT undone, steps, NULL) AS steps FROM turns INDEXED BY turns_by_session
     WHERE session_id = concat(@session_id) AND started_at < @started_at + 0
       AND +host = @host AND +agent_id IS @agent_id AND +project_id IS @project_id
     ORDER BY started_at DESC LIMIT 1`,
    turn,
  );
  return before?.steps ? [{ id: before.id, steps: JSON.parse(before.steps) }] : [];
}

/** Finds the commands that pass in this turn after failing, and keeps what was done in between. */
export function learnFixes(store: Store, turn: FixSource, steps: TurnStep[]): void {
  // Even a delete that finds nothing makes the full-text index write out its buffer, which slows a long import.
  if (store.get('SELECT 1 FROM fixes WHERE turn_id = concat(?)', turn.id))
    store.run('DELETE FROM fixes WHERE turn_id = ?', turn.id);
  if (!steps.some((step) => step.type === 'command' && hasPassed(step))) return;
  const history: TurnStep[] = [];
  const failing = new Map<string, Failure[]>();
  for (const source of [...failedTurnBefore(store, turn), { id: turn.id, steps }]) {
    for (const step of source.steps) {
      history.push(step);
      if (step.type !== 'command') continue;
      const passed = hasPassed(step);
      if (passed === undefined || (passed && failing.size === 0)) continue;
      const line = commandKey(step.command);
      const key = unmasked(line);
      const failures = failing.get(key) ?? [];
      if (!passed) {
        const failure = {
          turnId: source.id,
          error: step.error ?? '',
          line: step.exitCode ? line : undefined,
          at: history.length,
        };
        failing.set(key, [failure, ...failures].slice(0, MAX_OPEN_FAILURES));
        continue;
      }
      // Behind a pipe, 0 proves only that what failed the same line before has stopped doing so.
      if (line !== key && !step.verdict && failures[0]?.line !== line) continue;
      failing.delete(key);
      if (source.id !== turn.id) continue;
      // Latest first: attempts that left the same error standing are not part of its fix.
      failures.forEach((failure, index) => {
        storeFix(store, turn, step.command, failure, remedy(history.slice(failure.at, failures[index - 1]?.at), key));
      });
    }
  }
}

export function dropFixes(store: Store, turnId: string): void {
  const quoting = 'FROM fixes WHERE turn_id = @turnId OR failed_turn_id = @turnId';
  for (const { id } of store.all<{ id: string }>(`SELECT id ${quoting}`, { turnId })) forgetRecalls(store, id);
  store.run(`DELETE ${quoting}`, { turnId });
}
