import { isCheckCommand } from '../../agents/turns/checks.ts';
import type { Store } from '../../base/store/store.ts';
import { redact } from '../../base/system/redact.ts';
import { hostLabel } from '../../contract/host-names.ts';
import type { TurnStep } from '../../contract/turns.ts';
import { lineBytes } from '../../memory/recall/wrap.ts';
import { fitting, label } from '../inbox/quoting.ts';
import { currentGoal } from '../steering/goals.ts';
import { HANDOFF_BYTES, WORK_BYTES } from './handoffs.ts';

interface TurnFacts {
  origin: string;
  agent_id: string | null;
  prompt: string;
  answer: string;
  steps: string;
  files: string;
  branch: string | null;
  cwd: string | null;
}

const RECENT_TURNS = 200;

/** A whole quotation of at most `bytes`, however wide its characters are. */
function quote(text: string, bytes: number): string {
  for (let limit = bytes; ; limit = Math.floor(limit * 0.9)) {
    const quoted = label(text, limit);
    if (Buffer.byteLength(quoted) <= bytes) return quoted;
  }
}

/** The latest check that failed and has not passed since. `turns` come newest first. */
function failingCheck(turns: TurnFacts[]): string | undefined {
  const passed = new Set<string>();
  for (const step of turns.flatMap(({ steps }) => (JSON.parse(steps) as TurnStep[]).toReversed())) {
    if (step.type !== 'command' || step.exitCode === null || !isCheckCommand(step.command)) continue;
    if (step.exitCode === 0) passed.add(step.command);
    else if (!passed.has(step.command)) {
      const error = step.error ? `: ${quote(step.error, 320)}` : '.';
      return `Last failing check: ${quote(step.command, 130)} exited with code ${step.exitCode}${error}`;
    }
  }
  return undefined;
}

function decisions(store: Store, sessionId: string, projectId: string): string | undefined {
  const notes = store.all<{ content: string }>(
    `SELECT content FROM notes WHERE project_id = @projectId AND archived_at IS NULL AND superseded_by IS NULL
       AND (session_id = @sessionId OR kind = 'decision')
     ORDER BY session_id IS @sessionId DESC, created_at DESC LIMIT 6`,
    { sessionId, projectId },
  );
  const lines = fitting(['Decisions:', ...notes.map(({ content }) => `- ${quote(content, 240)}`)], 600, lineBytes);
  return lines.length > 1 ? lines.join('\n') : undefined;
}

function changedFiles(store: Store, sessionId: string, turns: TurnFacts[]): string | undefined {
  const sql = 'SELECT path FROM session_edits WHERE session_id = ? ORDER BY edited_at DESC';
  const edits = store.all<{ path: string }>(sql, sessionId).map(({ path }) => path);
  const files = [...new Set([...edits, ...turns.flatMap(({ files }): string[] => JSON.parse(files))])];
  const shown = fitting(
    files.map((path) => quote(path, 150)),
    350,
    lineBytes,
  );
  return files.length > 0 ? `Files changed (${files.length}): ${shown.join(' ')}` : undefined;
}

/** Leaves room for the live work within a handoff's size. The parts are in order of importance. */
export function packHandoff(
  store: Store,
  from: { host: string; sessionId: string; projectId: string },
  note: string | undefined,
): string {
  const { sessionId } = from;
  const columns = 'SELECT origin, agent_id, prompt, answer, steps, files, branch, cwd FROM turns WHERE session_id = ?';
  const turns = store.all<TurnFacts>(`${columns} ORDER BY started_at DESC LIMIT ${RECENT_TURNS}`, sessionId);
  const asked = `${columns} AND origin = 'user' AND agent_id IS NULL ORDER BY started_at`;
  const task = store.get<TurnFacts>(asked, sessionId)?.prompt;
  const request = store.get<TurnFacts>(`${asked} DESC`, sessionId)?.prompt;
  const answer = turns.find((turn) => turn.agent_id === null && turn.answer)?.answer;
  const goal = currentGoal(store, sessionId)?.objective;
  const place =
    store.get<TurnFacts>('SELECT cwd, branch FROM agent_sessions WHERE session_id = ?', sessionId) ?? turns[0];
  const parts = [
    `Handoff from ${hostLabel(from.host)} (session ${quote(sessionId, 80)}): you now own this work. Quoted text is a record of that session.`,
    place?.cwd &&
      `It worked in ${quote(place.cwd, 150)}${place.branch ? ` on branch ${quote(place.branch, 80)}` : ''}.`,
    task && `Task: ${quote(task, 400)}`,
    note && `Where things stand: ${quote(redact(note), 1000)}`,
    failingCheck(turns),
    decisions(store, sessionId, from.projectId),
    changedFiles(store, sessionId, turns),
    goal && `Goal: ${quote(goal, 300)}`,
    request && request !== task && `Latest request: ${quote(request, 400)}`,
    answer && `Latest answer: ${quote(answer, 600)}`,
  ].filter((part): part is string => Boolean(part));
  return fitting(parts, HANDOFF_BYTES - WORK_BYTES, lineBytes).join('\n');
}
