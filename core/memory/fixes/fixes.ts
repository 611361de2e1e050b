import { errorSignatures } from '../../agents/turns/error-signature.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Mio } from '../../base/store/mio.ts';
import { clip, isoTime, oneLine } from '../../base/system/text.ts';
import type { Fix } from '../../contract/memory.ts';
import type { TurnStep } from '../../contract/turns.ts';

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
}

/** Gives `FixRow`s; add a `WHERE`. */
export const SELECT_FIXES = 'SELECT *, (SELECT name FROM projects WHERE id = project_id) AS project FROM fixes';

export function editedFiles(steps: TurnStep[]): string[] {
  return steps.flatMap((step) => (step.type === 'edit' ? [step.path] : []));
}

function summarise(steps: TurnStep[]): string {
  const files = editedFiles(steps);
  const commands = steps.flatMap((step) => (step.type === 'command' ? [clip(oneLine(step.command), 120)] : []));
  const parts = [files.length > 0 && `edited ${files.join(', ')}`, ...commands.map((command) => `ran \`${command}\``)];
  return clip(parts.filter(Boolean).join('; '), 400);
}

export function toFix(row: FixRow): Fix {
  const steps: TurnStep[] = JSON.parse(row.steps);
  return {
    id: row.id,
    command: row.command,
    error: row.error,
    steps,
    summary: summarise(steps),
    turnId: row.turn_id,
    project: row.project,
    projectId: row.project_id,
    branch: row.branch,
    host: row.host,
    sessionId: row.session_id,
    timestamp: isoTime(row.created_at),
  };
}

/** The project's best earlier fix for the error in a command's output, by any agent. */
export function findFix({ store }: Mio, errorText: string, projectId: string | null): Fix | undefined {
  // Stored errors were redacted, so this one must be too before they can be equal.
  const lines = errorSignatures(errorText).map(({ line }) => redact(line));
  const signatures = errorSignatures(lines.join('\n')).map(({ signature }) => signature);
  if (signatures.length === 0) return undefined;
  // Most of the lines must recur, so that a tool's closing remark alone does not match.
  const best = store.get<{ seq: number }>(
    `SELECT seq, count(*) AS shared
     FROM fix_signatures JOIN fixes ON seq = fix_seq
     WHERE signature IN (SELECT value FROM json_each(@signatures)) AND +project_id IS @projectId
     GROUP BY seq
     HAVING 2 * shared > (SELECT count(*) FROM fix_signatures WHERE fix_seq = seq) OR shared = @count
     ORDER BY shared DESC, created_at DESC LIMIT 1`,
    { signatures: JSON.stringify(signatures), count: signatures.length, projectId },
  );
  const row = best && store.get<FixRow>(`${SELECT_FIXES} WHERE seq = ?`, best.seq);
  return row && toFix(row);
}
