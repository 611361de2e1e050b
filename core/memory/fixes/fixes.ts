import { hidesExitCode } from '../../agents/turns/command-steps.ts';
import { errorSignatures, type Signed, shapeOf } from '../../agents/turns/error-signature.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Mio } from '../../base/store/mio.ts';
import { isoTime } from '../../base/system/text.ts';
import type { Fix } from '../../contract/memory.ts';
import type { Unworded } from '../../contract/message.ts';
import type { TurnStep } from '../../contract/turns.ts';
import { bestRemarks, commandsOf, editedFiles, overlap, summarise } from './cure.ts';

export interface FixRow {
  seq: number;
  id: string;
  project_id: string | null;
  project: string | null;
  turn_id: string;
  host: string;
  session_id: string;
  branch: string | null;
  cwd: string | null;
  created_at: number;
  command: string;
  error: string;
  steps: string;
  said: string;
  instead: string | null;
  chief: string | null;
  plain: string | null;
  replacement: string | null;
  outgrown: number;
}

const MAX_CANDIDATES = 60;

/** Gives `FixRow`s; add a `WHERE`. */
export const SELECT_FIXES = 'SELECT *, (SELECT name FROM projects WHERE id = project_id) AS project FROM fixes';

/** For `SELECT_FIXES`: the user has dismissed neither it nor the same cure for the same command. */
export const IS_UNDISMISSED = `NOT EXISTS (SELECT 1 FROM dismissed_fixes CROSS JOIN fixes AS wrong USING (id)
  WHERE decisions % 2 AND (wrong.id = fixes.id OR (wrong.project_id IS fixes.project_id AND
    ((wrong.plain, wrong.replacement) = (fixes.plain, fixes.replacement) OR (wrong.command, wrong.instead) = (fixes.command, fixes.instead)))))`;

/** `met` are those of its errors that have come up again, if it cured several. */
export function toFix(row: FixRow, met?: string[]): Unworded<Fix> {
  const steps: TurnStep[] = JSON.parse(row.steps);
  const lines = row.error.split('\n');
  const own = met?.length ? met : lines;
  const others = lines.filter((line) => !own.includes(line));
  const remarks = bestRemarks(JSON.parse(row.said), own, others);
  return {
    id: row.id,
    command: row.command,
    error: own.join('\n'),
    steps,
    instead: row.instead,
    remarks,
    summary: summarise(steps, row.instead, remarks),
    saysCure: row.instead !== null || remarks.length > 0 || commandsOf(steps).length > 0,
    turnId: row.turn_id,
    project: row.project,
    projectId: row.project_id,
    branch: row.branch,
    host: row.host,
    sessionId: row.session_id,
    timestamp: isoTime(row.created_at),
  };
}

interface Candidate {
  fix: Unworded<Fix>;
  /** The signatures of the errors that it is for. */
  shared: string[];
}

/** Lines that are one error together must mostly recur, the last of each among them: others may be a test's noise. */
function isSameError(row: FixRow, stored: string[], errors: Signed[]): boolean {
  const shared = errors.map(({ signature }) => signature).filter((signature) => stored.includes(signature));
  const last = errors.at(-1);
  if (row.chief && !shared.includes(row.chief)) return false;
  if (!last || last.kind) return true;
  return shared.includes(last.signature) && (2 * shared.length > stored.length || shared.length === errors.length);
}

function candidatesFor({ store }: Mio, errors: Signed[], projectId: string | null): Candidate[] {
  const signatures = errors.map(({ signature }) => signature);
  const rows = store.all<FixRow>(
    `${SELECT_FIXES} WHERE +project_id IS ? AND seq IN
       (SELECT fix_seq FROM fix_signatures WHERE signature IN (SELECT value FROM json_each(?))) AND ${IS_UNDISMISSED}
     ORDER BY created_at DESC, seq LIMIT ${MAX_CANDIDATES}`,
    projectId,
    JSON.stringify(signatures),
  );
  return rows.flatMap((row) => {
    const stored = store.all<{ signature: string; line: number }>(
      'SELECT signature, line FROM fix_signatures WHERE fix_seq = ? ORDER BY line',
      row.seq,
    );
    const all = stored.map(({ signature }) => signature);
    if (!isSameError(row, all, errors)) return [];
    const lines = row.error.split('\n');
    const met = stored.filter(({ signature }) => signatures.includes(signature));
    const fix = toFix(row, row.chief ? lines : met.flatMap(({ line }) => lines[line] ?? []));
    return [{ fix, shared: met.map(({ signature }) => signature) }];
  });
}

/** The way of calling that cured the same complaint about another name. */
function ofSameShape({ store }: Mio, errors: Signed[], projectId: string | null): Unworded<Fix>[] {
  const sql = `${SELECT_FIXES} WHERE shape = ? AND +project_id IS ? AND ${IS_UNDISMISSED} ORDER BY +created_at DESC LIMIT 1`;
  return store.all<FixRow>(sql, shapeOf(errors) ?? '', projectId).map((row) => toFix(row));
}

/** A command that worked proves most, and then words that are about this very error. */
function meritOf({ fix }: Candidate): number {
  if (!fix.saysCure) return 0;
  if (fix.instead) return hidesExitCode(fix.instead) ? 3 : 4;
  if (editedFiles(fix.steps).length === 0) return 4;
  return overlap(fix.remarks.join(' '), [fix.error]) > 0 ? 2 : 1;
}

/** The project's earlier fixes for the errors in a command's output: the best for each error, then other cures. */
export function findFixes(mio: Mio, output: string, projectId: string | null): Unworded<Fix>[] {
  // Stored errors were redacted, so these must be too before they can be equal.
  const errors = errorSignatures(output, redact);
  if (errors.length === 0) return [];
  const ranked = candidatesFor(mio, errors, projectId).sort((left, right) => meritOf(right) - meritOf(left));
  const best = errors.flatMap(({ signature }) => ranked.find(({ shared }) => shared.includes(signature)) ?? []);
  if (best.length === 0) return ofSameShape(mio, errors, projectId);
  // Where a command has cured it, a second telling adds nothing.
  const further = best.some((candidate) => meritOf(candidate) > 2) ? [] : ranked.filter((one) => meritOf(one) > 1);
  return [...new Set([...best, ...further])].map(({ fix }) => fix);
}

export function findFix(mio: Mio, output: string, projectId: string | null): Unworded<Fix> | undefined {
  return findFixes(mio, output, projectId)[0];
}
