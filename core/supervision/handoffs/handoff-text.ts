import { sessionChecks } from '../../agents/outcomes/session.ts';
import { isRequest, type TurnOutline, taskTitle } from '../../agents/turns/outline.ts';
import { requestTitle } from '../../agents/turns/requests.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Store } from '../../base/store/store.ts';
import { hostLabel } from '../../contract/host-names.ts';
import { IS_CURRENT, IS_OWN } from '../../memory/notes/rows.ts';
import { lineBytes } from '../../memory/recall/wrap.ts';
import { stretchesOf } from '../../memory/recap/stretches.ts';
import { fitting, label } from '../inbox/quoting.ts';
import { currentGoal } from '../steering/goals.ts';
import { HANDOFF_BYTES, WORK_BYTES } from './handoffs.ts';
import { type Part, partText, type Quote } from './parts.ts';

interface TurnFacts {
  id: string;
  agent_id: string | null;
  answer: string;
  files: string;
  branch: string | null;
  cwd: string | null;
}

const RECENT_TURNS = 200;

/** The note is written for the occasion and kept nowhere else, so it has this much and all that the facts leave. */
const NOTE_BYTES = 1000;
const NOTE_LEAD = 'Where things stand: ';

const present = (parts: (Part | '' | false | undefined)[]) => parts.filter((part): part is Part => Boolean(part));
const sizeOf = (part: Part) => lineBytes(partText(part));

/** A whole quotation of at most `bytes`, however wide its characters are. */
function quote(text: string, bytes: number): string {
  for (let limit = bytes; ; limit = Math.floor(limit * 0.9)) {
    const quoted = label(text, limit);
    if (Buffer.byteLength(quoted) <= bytes) return quoted;
  }
}

/** A line whose words after `lead` come from one turn. */
const fromTurn = ({ id }: { id: string }, lead: string, text: string): Part => ({
  text: lead,
  quotes: [{ text: ` ${text}`, sources: [id] }],
});

function listOf(lead: string, quotes: Quote[], room: number): Part | undefined {
  const shown = fitting(quotes, room, ({ text }) => lineBytes(text) - 1);
  return shown.length > 0 ? { text: lead, quotes: shown } : undefined;
}

/** The request in its own words where the title is only its start. Any other title may retell every turn. */
function task(turns: TurnOutline[]): Part | undefined {
  const title = taskTitle(turns);
  const request = turns.find(isRequest);
  if (request && title === requestTitle(request.opening))
    return fromTurn(request, 'Task:', quote(request.opening, 400));
  if (!title) return undefined;
  return { text: 'Task:', quotes: [{ text: ` ${quote(title, 400)}`, sources: turns.map(({ id }) => id) }] };
}

/** Not a closing "commit", nor the request that is the task. */
function latestRequest(turns: TurnOutline[], told: Part | undefined): Part | undefined {
  const request = turns.findLast(isRequest);
  const part = request && fromTurn(request, 'Latest request:', quote(request.opening, 400));
  return part?.quotes?.[0]?.text === told?.quotes?.[0]?.text ? undefined : part;
}

function failingCheck(store: Store, sessionId: string): Part | undefined {
  const check = sessionChecks(store, sessionId).failing.at(-1);
  if (!check) return undefined;
  const ending = check.exitCode ? `exited with code ${check.exitCode}` : 'failed';
  const error = check.error ? `: ${quote(check.error, 320)}` : '.';
  return fromTurn({ id: check.turnId }, 'Last failing check:', `${quote(check.command, 130)} ${ending}${error}`);
}

function decisions(store: Store, sessionId: string, projectId: string): Part | undefined {
  const notes = store.all<{ id: string; content: string }>(
    `SELECT id, content FROM notes WHERE project_id = @projectId AND ${IS_CURRENT} AND ${IS_OWN}
       AND (session_id = @sessionId OR kind = 'decision')
     ORDER BY session_id IS @sessionId DESC, created_at DESC LIMIT 6`,
    { sessionId, projectId },
  );
  const lead = 'Decisions:';
  const quotes = notes.map(({ id, content }) => ({ text: `\n- ${quote(content, 240)}`, sources: [id] }));
  return listOf(lead, quotes, 600 - lineBytes(lead));
}

function changedFiles(store: Store, sessionId: string, turns: TurnFacts[]): Part | undefined {
  const sql = 'SELECT path FROM session_edits WHERE session_id = ? ORDER BY edited_at DESC';
  const turnsByFile = new Map<string, string[]>(
    store.all<{ path: string }>(sql, sessionId).map(({ path }) => [path, []]),
  );
  for (const { id, files } of turns) {
    for (const path of JSON.parse(files) as string[]) turnsByFile.set(path, [...(turnsByFile.get(path) ?? []), id]);
  }
  const quotes = [...turnsByFile].map(([path, sources]) => ({ text: ` ${quote(path, 150)}`, sources }));
  return listOf(`Files changed (${quotes.length}):`, quotes, 350);
}

function workplace(store: Store, sessionId: string, latest: TurnFacts | undefined): Part | undefined {
  const sql = 'SELECT cwd, branch FROM agent_sessions WHERE session_id = ?';
  const tracked = store.get<Pick<TurnFacts, 'cwd' | 'branch'>>(sql, sessionId);
  const { cwd, branch } = tracked ?? latest ?? {};
  if (!cwd) return undefined;
  const place = `${quote(cwd, 150)}${branch ? ` on branch ${quote(branch, 80)}` : ''}.`;
  return !tracked && latest ? fromTurn(latest, 'It worked in', place) : { text: `It worked in ${place}` };
}

/** Leaves room for the live work within a handoff's size. The parts are in order of importance. */
export function packHandoff(
  store: Store,
  from: { host: string; sessionId: string; projectId: string },
  note: string | undefined,
): { parts: Part[]; noteCut: boolean } {
  const { sessionId } = from;
  const turns = store.all<TurnFacts>(
    `SELECT id, agent_id, answer, files, branch, cwd FROM turns
     WHERE session_id = ? AND NOT undone AND origin != 'internal' ORDER BY started_at DESC LIMIT ${RECENT_TURNS}`,
    sessionId,
  );
  const stretches = stretchesOf(store, sessionId);
  const current = (stretches.find(({ turns }) => turns.some(isRequest)) ?? stretches[0])?.turns ?? [];
  const currentTask = task(current);
  const answered = turns.find((turn) => turn.agent_id === null && turn.answer);
  const goal = currentGoal(store, sessionId)?.objective;
  const opening = present([
    {
      text: `Handoff from ${hostLabel(from.host)} (session ${quote(sessionId, 80)}): you now own this work. Quoted text is a record of that session.`,
    },
    workplace(store, sessionId, turns[0]),
    currentTask,
  ]);
  const facts = present([
    failingCheck(store, sessionId),
    decisions(store, sessionId, from.projectId),
    changedFiles(store, sessionId, turns),
    goal && { text: `Goal: ${quote(goal, 300)}` },
  ]);
  const room = HANDOFF_BYTES - WORK_BYTES;
  const left = [...opening, ...facts].reduce((bytes, part) => bytes - sizeOf(part), room - lineBytes(NOTE_LEAD));
  const whole = redact(note ?? '');
  const said = quote(whole, Math.max(NOTE_BYTES, left));
  const parts = present([
    ...opening,
    note && { text: NOTE_LEAD + said },
    ...facts,
    latestRequest(current, currentTask),
    answered && fromTurn(answered, 'Latest answer:', quote(answered.answer, 600)),
  ]);
  return { parts: fitting(parts, room, sizeOf), noteCut: said !== label(whole, Number.POSITIVE_INFINITY) };
}
