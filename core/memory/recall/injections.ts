import type { Store } from '../../base/store/store.ts';
import { clip, isoTime, oneLine } from '../../base/system/text.ts';
import { toHostName } from '../../contract/host-names.ts';
import { decoded, say, type Unworded } from '../../contract/message.ts';
import type {
  InjectedItem,
  Injection,
  InjectionLog,
  InjectionTrigger,
  SessionInjections,
} from '../../contract/recall.ts';
import { SESSION_LIMIT_BYTES } from '../recall-log/log.ts';

interface LogFilter {
  projectId: string | null;
  host?: string;
  sessionId?: string;
  limit: number;
}

const REASONS = {
  'session-start': say('The session started'),
  prompt: say('A prompt matched'),
  failure: say('A command failed with a known error'),
  file: say('The agent touched a file that has a note'),
  news: say('One of its jobs or watches had news'),
  command: say('It ran a command'),
  correction: say('It was asked to record a correction'),
  handoff: say('Work was handed to it'),
};

const IN_SCOPE = `(@projectId IS NULL OR project_id = @projectId) AND (@host IS NULL OR host = @host)
  AND (@sessionId IS NULL OR instr(session_id, @sessionId) = 1)`;

const tokensIn = (bytes: number) => Math.ceil(bytes / 4);

function injectionsOf(store: Store, session: { host: string; sessionId: string }): Unworded<Injection>[] {
  const items = store.all<Omit<InjectedItem, 'reason'> & { injectionId: number; reason: string | null }>(
    `SELECT injection_id AS injectionId, record_id AS id, record_type AS type, reason, coalesce(
       (SELECT substr(content, 1, 400) FROM notes WHERE id = record_id), (SELECT title FROM turns WHERE id = record_id),
       (SELECT error FROM fixes WHERE id = record_id), '') AS preview
     FROM recalls WHERE session_id = @sessionId AND injection_id IS NOT NULL ORDER BY recalls.id`,
    session,
  );
  return store
    .all<{ id: number; trigger: InjectionTrigger; bytes: number; time: number }>(
      'SELECT id, trigger, bytes, created_at AS time FROM injections WHERE session_id = @sessionId AND host = @host ORDER BY id DESC',
      session,
    )
    .map(({ time, ...injection }) => ({
      ...injection,
      reason: REASONS[injection.trigger],
      items: items
        .filter(({ injectionId }) => injectionId === injection.id)
        .map(({ id, type, reason, preview }) => ({
          id,
          type,
          reason: decoded(reason ?? ''),
          preview: clip(oneLine(preview), 160),
        })),
      timestamp: isoTime(time),
    }));
}

export function listInjections(store: Store, { projectId, host, sessionId, limit }: LogFilter): Unworded<InjectionLog> {
  const filter = { projectId, host: toHostName(host) ?? host, sessionId, limit };
  const sessions = store
    .all<Omit<SessionInjections, 'lastAt' | 'tokens' | 'injections'> & { lastAt: number }>(
      `SELECT host, session_id AS sessionId, project_id AS projectId, (SELECT name FROM projects WHERE id = project_id) AS project,
         count(*) AS count, sum(bytes) AS bytes, max(created_at) AS lastAt
       FROM injections WHERE ${IN_SCOPE} GROUP BY session_id, host ORDER BY lastAt DESC LIMIT @limit`,
      filter,
    )
    .map((row) => ({
      ...row,
      tokens: tokensIn(row.bytes),
      lastAt: isoTime(row.lastAt),
      injections: injectionsOf(store, row),
    }));
  const totals = store.get<{ count: number; bytes: number; sessions: number }>(
    `SELECT count(*) AS count, total(bytes) AS bytes, count(DISTINCT host || ' ' || session_id) AS sessions
     FROM injections WHERE ${IN_SCOPE}`,
    filter,
  ) ?? { count: 0, bytes: 0, sessions: 0 };
  return { sessions, totals: { ...totals, tokens: tokensIn(totals.bytes) }, sessionLimitBytes: SESSION_LIMIT_BYTES };
}
