import { isBareRunFolder } from '../../agents/adapter/bare-run.ts';
import type { ObservedTurn } from '../../agents/turns/draft.ts';
import type { TurnRow } from '../../agents/turns/rows.ts';
import { type ExcludedUntil, wasPaused } from '../../base/kept-out/gate.ts';
import { repositoryPath } from '../../base/projects/identity.ts';
import { type Attribution, FolderPast } from '../../base/projects/past.ts';
import type { Mio } from '../../base/store/mio.ts';
import { derivedId } from '../../base/system/ids.ts';
import type { Tombstones } from '../../base/tombstones/tombstones.ts';
import { beganInUndoneTurn, COPY_RANK, discardTurn } from './amend-turn.ts';
import type { Checkpoint } from './cursors.ts';
import { closeGap, withoutRetelling } from './gaps.ts';
import { discardImportsOf, knowsOriginal } from './host-imports.ts';
import type { Rules } from './rules.ts';
import { digestTurn, leaveGap } from './turn-indexing.ts';

/** For a turn this recent, the branch that is checked out now is taken to be its own. */
const RECENT_MS = 10 * 60_000;
const MAX_PATH = 4096;
const MAX_ID = 200;

type Stored = Omit<TurnRow, 'project' | 'machine'> & {
  source_rank: number;
  renamed: number;
  imported_from: string | null;
};
type Row = Omit<Stored, 'seq' | 'updated_at'>;

type Folder = Attribution & { real: string };

/** Looking a folder up touches the disk, and most turns share a few folders. */
export type Folders = Map<string, FolderPast>;

export interface TurnContext {
  mio: Mio;
  rules: Rules;
  excludedUntil: ExcludedUntil;
  tombstones: Tombstones;
  folders: Folders;
}

const COLUMNS = `id, project_id, host, session_id, agent_id, origin, title, prompt, answer, outcome, verification,
  tool_calls, tool_errors, steps, files, model, input_tokens, output_tokens, cwd, branch, started_at, ended_at,
  updated_at, source_rank, passages, headless, undone, commits, pull_requests, checks, host_title, renamed,
  imported_from`;
const NAMES = COLUMNS.split(/,\s*/) as (keyof Row | 'updated_at')[];
// By position, which binds several times faster than by name.
const VALUES = NAMES.map(() => '?').join(', ');
const INSERT = `INSERT INTO turns (${COLUMNS}) VALUES (${VALUES})`;
const UPDATE = `UPDATE turns SET (${COLUMNS}) = (${VALUES}) WHERE id = ?`;

function folderOf({ mio, folders }: TurnContext, cwd: string, turn: ObservedTurn, { source }: Checkpoint): Folder {
  const past = folders.get(cwd) ?? new FolderPast(mio, cwd);
  folders.set(cwd, past);
  const occasion = { at: turn.startedAt, recordedAt: source.createdAt, repositoryUrl: turn.repositoryUrl };
  return { ...past.attribute(occasion), real: past.real };
}

/** `stored` was let in before, and may be read again as long as that adds nothing from the excluded time. */
function isExcluded(
  { excludedUntil }: TurnContext,
  turn: ObservedTurn,
  { source, untimed }: Checkpoint,
  folder: Folder | undefined,
  stored: Stored | undefined,
): boolean {
  const until = excludedUntil(turn.host ?? source.host, folder?.relation ?? {});
  if ((untimed ? Math.min(source.createdAt, turn.startedAt) : turn.startedAt) > until) return false;
  if (folder?.isRepository) folder.ensure();
  return (
    !stored || (untimed ? source.modifiedAt : turn.lastActiveAt) > Math.max(stored.updated_at, stored.ended_at ?? 0)
  );
}

function toRow(id: string, turn: ObservedTurn, cwd: string | null, folder: Folder | undefined, point: Checkpoint): Row {
  const inRepository = (path: string) => {
    if (!cwd || !folder) return path;
    // The host may have reached the folder through a link, while a project's root is its real path.
    const isInside = path.startsWith(cwd) && /[\\/]/.test(path[cwd.length] ?? '');
    const relative = repositoryPath(
      folder.place.root,
      folder.real,
      isInside ? folder.real + path.slice(cwd.length) : path,
    );
    return relative || path;
  };
  return {
    id,
    project_id: folder?.place.id ?? null,
    host: turn.host ?? point.source.host,
    session_id: turn.sessionId.slice(0, MAX_ID),
    agent_id: turn.agentId?.slice(0, MAX_ID) ?? null,
    origin: turn.origin,
    title: turn.title,
    prompt: turn.prompt,
    answer: turn.answer,
    passages: JSON.stringify(turn.passages),
    headless: Number(turn.headless === true),
    undone: 0,
    host_title: null,
    renamed: 0,
    imported_from: turn.importedFrom || null,
    outcome: turn.outcome,
    verification: turn.verification,
    tool_calls: turn.toolCalls,
    tool_errors: turn.toolErrors,
    steps: JSON.stringify(
      turn.steps.map((step) => (step.type === 'edit' ? { ...step, path: inRepository(step.path) } : step)),
    ),
    files: JSON.stringify([...new Set(turn.changedPaths.map(inRepository))]),
    commits: JSON.stringify(turn.commits),
    pull_requests: JSON.stringify(turn.pullRequests),
    checks: JSON.stringify(turn.checks),
    model: turn.model,
    input_tokens: turn.tokens.input,
    output_tokens: turn.tokens.output,
    cwd,
    branch: turn.branch?.slice(0, MAX_PATH) || null,
    started_at: turn.startedAt,
    ended_at: turn.endedAt,
    source_rank: point.source.createdAt + (turn.isCopy ? COPY_RANK : 0),
  };
}

function replaces(row: Row, stored: Stored, turn: ObservedTurn, { untimed }: Checkpoint): boolean {
  // A sub-agent's file may begin with a copy of its session so far.
  if (row.session_id === stored.session_id && !row.agent_id !== !stored.agent_id) return !row.agent_id;
  if (row.session_id !== stored.session_id || row.agent_id !== stored.agent_id)
    return row.source_rank < stored.source_rank;
  if (untimed) {
    // Cursor drops the endings of earlier turns when it rewrites a file, and a guess must not take their place.
    const isNoFurther = row.answer === stored.answer && row.tool_calls === stored.tool_calls;
    return turn.isEndRecorded || !isNoFurther || stored.outcome === 'unfinished' || row.outcome === stored.outcome;
  }
  // An older file of the same session, or history repeated up to the middle of a turn, knows less.
  return turn.lastActiveAt >= (stored.ended_at ?? 0);
}

/** A turn that was stored or forgotten under a former key keeps that id. */
function idOf({ mio, tombstones }: TurnContext, host: string, { key, formerKey, sessionId }: ObservedTurn): string {
  const id = derivedId('turn', host, key);
  if (!formerKey || mio.store.get('SELECT 1 FROM turns WHERE id = ?', id)) return id;
  const former = derivedId('turn', host, formerKey);
  const wasForgotten = tombstones.covers({ id: former, sessionId: null, projectId: null, time: mio.machine.now() });
  const isStored = mio.store.get('SELECT 1 FROM turns WHERE id = ? AND session_id = ?', former, sessionId);
  return wasForgotten || isStored ? former : id;
}

/** Call inside a write. `filtered` means left out by a setting that may change. */
export function storeTurn(
  context: TurnContext,
  turn: ObservedTurn,
  point: Checkpoint,
): 'stored' | 'filtered' | 'passed' {
  const { mio, rules, tombstones } = context;
  const { store, machine } = mio;
  const id = idOf(context, point.source.host, turn);
  if (knowsOriginal(store, tombstones, point.source.host, turn)) {
    if (store.get('SELECT 1 FROM turns WHERE id = ?', id)) discardTurn(mio, id);
    return 'passed';
  }
  const keepOut = (fate: 'filtered' | 'passed') => {
    if (fate === 'filtered' && store.get('SELECT 1 FROM turns WHERE id = ?', id)) return fate;
    leaveGap(mio, { id, session_id: turn.sessionId.slice(0, MAX_ID), agent_id: turn.agentId ?? null });
    return fate;
  };
  if (turn.startedAt < rules.oldest) return keepOut('filtered');
  if (!point.untimed && wasPaused(rules, turn.startedAt, turn.lastActiveAt)) return keepOut('passed');
  const cwd = turn.cwd && turn.cwd.length <= MAX_PATH && !turn.cwd.includes('\0') ? turn.cwd : null;
  if (cwd && isBareRunFolder(machine, cwd)) return 'passed';
  const folder = cwd ? folderOf(context, cwd, turn, point) : undefined;
  const row = toRow(id, turn, cwd, folder, point);
  if (tombstones.covers({ id, sessionId: row.session_id, projectId: row.project_id, time: turn.startedAt }))
    return keepOut('passed');

  const stored = store.get<Stored>('SELECT * FROM turns WHERE id = ?', id);
  if (isExcluded(context, turn, point, folder, stored)) return keepOut('filtered');
  if (stored && !replaces(row, stored, turn, point)) return 'passed';
  if (!stored) closeGap(store, id);
  discardImportsOf(mio, row.session_id);
  const passages = withoutRetelling(store, row.session_id, turn.passages);
  if (passages.length < turn.passages.length) row.passages = JSON.stringify(passages);
  // Later records set these, by `amendTurn`.
  if (stored?.session_id === row.session_id && stored.agent_id === row.agent_id) {
    [row.undone, row.host_title, row.renamed] = [stored.undone, stored.host_title, stored.renamed];
  } else if (row.agent_id) row.undone = Number(beganInUndoneTurn(store, row.session_id, row.started_at));
  row.branch ??= stored?.branch ?? (machine.now() - turn.startedAt < RECENT_MS ? (folder?.place.branch ?? null) : null);
  if (stored && point.untimed) {
    row.started_at = stored.started_at;
    row.ended_at &&= stored.ended_at ?? row.ended_at;
  }
  if (stored?.session_id === row.session_id) row.source_rank = Math.min(row.source_rank, stored.source_rank);
  // The folder may be gone by now, and with it the means to tell its repository.
  if (stored?.project_id && stored.cwd === cwd) row.project_id = stored.project_id;
  else if (folder) row.project_id = folder.ensure().id;
  if (stored && Object.entries(row).every(([column, value]) => stored[column as keyof Row] === value)) return 'passed';
  store.write('turns', () => {
    const values = NAMES.map((name) => (name === 'updated_at' ? machine.now() : row[name]));
    if (stored) store.run(UPDATE, ...values, id);
    else store.run(INSERT, ...values);
    digestTurn(mio, id, row.host_title || passages.length < turn.passages.length ? undefined : turn.saidTerms);
  });
  return 'stored';
}
