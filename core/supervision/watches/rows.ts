import type { Call } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { IN_PROJECT_OR_GLOBAL, PROJECT_NAME } from '../../base/projects/sql.ts';
import { redactMessage } from '../../base/redaction/message.ts';
import type { Store } from '../../base/store/store.ts';
import { isoTime } from '../../base/system/text.ts';
import { MioError } from '../../contract/errors.ts';
import { decoded, encoded, type Message, say, type Unworded, verbatim } from '../../contract/message.ts';
import type { Scope } from '../../contract/operation.ts';
import type { CheckOptions, Finding, GroupMember, OutputOptions, Watch } from '../../contract/watches.ts';
import type { Access } from './access.ts';
import type { Cursor } from './tail.ts';

/** What the caller chose. The patterns are redacted copies, for display. */
export interface WatchSettings extends OutputOptions, CheckOptions {
  until?: 'all' | 'any';
  access?: Access | undefined;
}

/** Why Mio cannot see the task well. Only an `alarming` trouble opens an episode. */
export interface Trouble {
  health: 'degraded' | 'blind';
  detail: Message;
  alarming: boolean;
}

/** Everything a new runtime needs to carry on without repeating an event. */
export interface Progress {
  cursor?: Cursor | undefined;
  /** How many bytes were already in the file, and are not judged. */
  skipped?: number;
  outputHash?: string;
  brokenChecks?: number;
  members?: GroupMember[];
  trouble?: Trouble | undefined;
  /** The pattern that ran past its time limit. Nothing is judged until it is replaced. */
  runaway?: 'ok' | 'fail' | undefined;
  /** Silence is counted from here. */
  quietSince?: number;
  silent?: boolean;
  /** Whether the present spell of bad health has been announced, and when the last one was. */
  alarmed?: boolean;
  alarmedAt?: number;
  deadlineAnnounced?: boolean;
  stall?: Finding['kind'] | undefined;
  findings?: Finding[];
}

type Time = 'createdAt' | 'deadlineAt' | 'expiresAt' | 'lastActivityAt' | 'finishedAt';

export type WatchRow = Omit<Unworded<Watch>, Time | keyof WatchSettings | 'members' | 'findings' | 'stalled'> &
  Record<Time, number | null> & { createdAt: number; settings: WatchSettings; progress: Progress };

/** A condition on `watches`. */
export const UNCLOSED = "lifecycle IN ('active', 'paused')";

export function isUnclosed({ lifecycle }: WatchRow): boolean {
  return lifecycle === 'active' || lifecycle === 'paused';
}

export function isLooking({ lifecycle, finishedAt }: WatchRow): boolean {
  return lifecycle === 'active' && finishedAt === null;
}

export function hasVerdict({ taskState }: Pick<Watch, 'taskState'>): boolean {
  return taskState === 'succeeded' || taskState === 'failed' || taskState === 'cancelled';
}

/** The first release stored a trouble as text. */
function progressIn(stored: string): Progress {
  const progress = JSON.parse(stored);
  if (typeof progress.trouble?.detail === 'string') progress.trouble.detail = verbatim(progress.trouble.detail);
  return progress;
}

/** `clauses` is the SQL after `WHERE`. */
export function selectWatches(store: Store, clauses: string, values: object = {}): WatchRow[] {
  return store
    .all<
      Omit<WatchRow, 'settings' | 'progress' | 'detail'> & { settings: string; progress: string; detail: string | null }
    >(
      `SELECT id, kind, name, target, objective, settings, lifecycle, task_state AS taskState, health, detail,
         control_revision AS controlRevision, progress, cwd, project_id AS projectId, ${PROJECT_NAME},
         owner_host AS host, owner_session AS sessionId, created_at AS createdAt, deadline_at AS deadlineAt,
         expires_at AS expiresAt, last_activity_at AS lastActivityAt, finished_at AS finishedAt,
         (SELECT count(*) FROM episodes WHERE source_id = watches.id AND +state = 'open') AS openEpisodes
       FROM watches WHERE ${clauses}`,
      values,
    )
    .map((row) => ({
      ...row,
      detail: decoded(row.detail),
      settings: JSON.parse(row.settings),
      progress: progressIn(row.progress),
    }));
}

export function getWatch(store: Store, id: string): WatchRow | undefined {
  return selectWatches(store, 'id = @id', { id })[0];
}

/** By id, or by name within the scope. Of several with one name, the one that is not over is meant. */
export function findWatch(call: Pick<Call, 'mio' | 'caller'>, reference: string, scope: Scope = {}): WatchRow {
  const { store } = call.mio;
  const exact = getWatch(store, reference);
  if (exact) return exact;
  const [first, second] = selectWatches(
    store,
    `name = @reference AND ${IN_PROJECT_OR_GLOBAL} ORDER BY finished_at IS NULL DESC, created_at DESC LIMIT 2`,
    { reference, projectId: scopedProject(call, scope)?.id ?? null },
  );
  if (!first)
    throw new MioError(
      'not_found',
      say('There is no watch "{reference}". "mio watch list --all" lists them.', { reference }),
    );
  if (second?.finishedAt === null) {
    throw new MioError(
      'ambiguous',
      say('"{reference}" fits several watches, such as {id} and {other}.', {
        reference,
        id: first.id,
        other: second.id,
      }),
    );
  }
  return first;
}

/** Call it inside a write. Project and owner are set once, since merges and handoffs change them from outside. */
export function saveWatch(store: Store, watch: WatchRow): void {
  store.run(
    `INSERT INTO watches (id, kind, name, target, objective, settings, lifecycle, task_state, health, detail,
       control_revision, progress, cwd, project_id, owner_host, owner_session, created_at, deadline_at, expires_at,
       last_activity_at, finished_at)
     VALUES (@id, @kind, @name, @target, @objective, @settings, @lifecycle, @taskState, @health, @detail,
       @controlRevision, @progress, @cwd, @projectId, @host, @sessionId, @createdAt, @deadlineAt, @expiresAt,
       @lastActivityAt, @finishedAt)
     ON CONFLICT DO UPDATE SET name = @name, target = @target, objective = @objective, settings = @settings,
       lifecycle = @lifecycle, task_state = @taskState, health = @health, detail = @detail,
       control_revision = @controlRevision, progress = @progress,
       owner_host = iif(owner_session IS NULL, @host, owner_host), owner_session = coalesce(owner_session, @sessionId),
       deadline_at = @deadlineAt, expires_at = @expiresAt, last_activity_at = @lastActivityAt,
       finished_at = @finishedAt`,
    {
      ...watch,
      detail: watch.detail && encoded(redactMessage(watch.detail)),
      settings: JSON.stringify(watch.settings),
      progress: JSON.stringify(watch.progress),
    },
  );
}

export function toWatch({ settings, progress, ...row }: WatchRow): Unworded<Watch> {
  return {
    ...row,
    ok: settings.ok ?? null,
    fail: settings.fail ?? null,
    failCodes: settings.failCodes ?? [],
    intervalSeconds: settings.intervalSeconds ?? null,
    timeoutSeconds: settings.timeoutSeconds ?? null,
    silenceSeconds: settings.silenceSeconds || null,
    semanticMode: settings.semanticMode ?? 'off',
    findings: progress.findings ?? [],
    stalled: progress.stall !== undefined && row.finishedAt === null,
    members: progress.members ?? [],
    until: settings.until ?? null,
    createdAt: isoTime(row.createdAt),
    deadlineAt: isoTime(row.deadlineAt),
    expiresAt: isoTime(row.expiresAt),
    lastActivityAt: isoTime(row.lastActivityAt),
    finishedAt: isoTime(row.finishedAt),
  };
}
