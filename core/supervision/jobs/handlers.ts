import { matchLines } from '../../base/matching/matcher.ts';
import { compilePattern, patternFault } from '../../base/matching/pattern.ts';
import type { Call, Handlers } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { MioError, messageOf } from '../../contract/errors.ts';
import type { Job, LogLine } from '../../contract/jobs.ts';
import { say } from '../../contract/message.ts';
import { jobFiles, readSpec } from './files.ts';
import { warmUpMasking } from './launch/masked-pty.ts';
import { processControl } from './launch/platform.ts';
import { withTimes } from './line-times.ts';
import { hasEndedUnseen } from './liveness.ts';
import { readLog } from './output/read.ts';
import { removeJobs } from './retention.ts';
import { findJobRow, isLive, type JobRow, LIVE, toJob } from './rows.ts';
import { terminalHandlers } from './typing.ts';

/** Call it as early as it is known that `launch` will follow. */
export function expectLaunch({ mio, caller }: Call): void {
  if (caller.door === 'cli') warmUpMasking(mio.machine);
}

/** The CLI spawns its job itself, so that a command typed inside a host's sandbox stays inside it. */
export async function launch({ mio, caller, invoke }: Call, id: string, foreground = false): Promise<Job> {
  const spec = caller.door === 'cli' && readSpec(jobFiles(mio.machine, id));
  if (!spec) return invoke('jobs.launch', { id });
  const spawned = await processControl(mio.machine)
    .spawn(spec, foreground ? 'inherit' : spec.stdin)
    .then(
      (pid) => ({ pid }),
      (error) => ({ failure: messageOf(error) }),
    );
  return invoke('jobs.launch', { id, ...spawned });
}

/** Brings live jobs up to date, and returns their ports. */
async function refresh({ invoke }: Call, rows: JobRow[]): Promise<Record<string, number[]>> {
  const ids = rows.filter(isLive).map(({ id }) => id);
  return ids.length > 0 ? (await invoke('jobs.sync', { ids, ports: true })).ports : {};
}

async function mark({ mio }: Call, row: JobRow, lines: LogLine[], raw: string[]): Promise<void> {
  if (row.pattern === null || row.pattern_timed_out || lines.length === 0) return;
  const found = await matchLines(mio.machine, row.pattern, `${raw.join('\n')}\n`, { keep: lines.length }).catch(
    () => undefined,
  );
  for (const { index } of found?.lines ?? []) Object.assign(lines[index] ?? {}, { matched: true });
}

export const jobHandlers = {
  ...terminalHandlers,

  async 'jobs.start'(input, call) {
    if (!input.tty) expectLaunch(call);
    const prepared = await call.invoke('jobs.prepare', input);
    return prepared.existing
      ? prepared
      : { ...(await launch(call, prepared.id, input.foreground)), existing: false, hint: prepared.hint };
  },

  async 'jobs.restart'(input, call) {
    const { id, environment } = await call.invoke('jobs.prepareRestart', input);
    return { ...(await launch(call, id)), environment };
  },

  async 'jobs.list'({ running, limit, ports, ...scope }, call) {
    const { store } = call.mio;
    const parameters = { project: scopedProject(call, scope)?.id ?? null, limit: running ? 0 : limit };
    const select = (condition: string, order: string) =>
      store.all<JobRow>(
        `SELECT * FROM jobs WHERE ${condition} AND (@project IS NULL OR project_id = @project) ORDER BY ${order}`,
        parameters,
      );
    const live = () => select(LIVE, 'started_at DESC');
    const found = ports ? await refresh(call, live()) : undefined;
    const ended = ports
      ? []
      : live().filter((row) => row.status === 'running' && hasEndedUnseen(call.mio.machine, row));
    if (ended.length > 0) await call.invoke('jobs.sync', { ids: ended.map(({ id }) => id) });
    // One snapshot, or a job that ends between the two queries would be listed twice.
    const rows = store.db.transaction(() => [...live(), ...select(`NOT ${LIVE}`, 'ended_at DESC LIMIT @limit')])();
    return { jobs: rows.map((row) => ({ ...toJob(row), ...(found && { ports: found[row.id] ?? [] }) })) };
  },

  async 'jobs.get'({ id: reference }, call) {
    const row = findJobRow(call, reference);
    const ports = await refresh(call, [row]);
    return { ...toJob(findJobRow(call, row.id)), ports: ports[row.id] ?? [] };
  },

  async 'jobs.logs'({ id: reference, marks, times, waitSeconds, ...query }, call) {
    const before = findJobRow(call, reference);
    const { id } = before;
    const wait = waitSeconds && query.since !== undefined ? { since: query.since, seconds: waitSeconds } : undefined;
    if (isLive(before)) await call.invoke('jobs.sync', { ids: [id], wait });
    // Read before the log, so that a page that says the job is over holds its last line.
    const row = findJobRow(call, id);
    const { folder } = jobFiles(call.mio.machine, id);
    const { raw, ...page } = await readLog(folder, query);
    if (marks) await mark(call, row, page.lines, raw);
    const lines = times ? withTimes(folder, page.lines, row.ended_at ?? call.mio.machine.now()) : page.lines;
    return { ...page, lines, live: isLive(row) };
  },

  'jobs.remove'({ id: reference }, call) {
    const row = findJobRow(call, reference);
    if (isLive(row)) throw new MioError('conflict', say('{name} is still running. Stop it first.', { name: row.name }));
    removeJobs(call.mio, [row.id]);
    return { id: row.id };
  },

  async 'patterns.try'({ pattern, text }, { mio }) {
    try {
      compilePattern(pattern);
    } catch (error) {
      return { problem: patternFault(error), matches: [] };
    }
    const { lines, timedOut } = await matchLines(mio.machine, pattern, text, { keep: text.length });
    return {
      problem: timedOut
        ? say('The pattern takes too long on this text. Look for nested repetition such as (a+)+.')
        : null,
      matches: lines.map(({ index, start, end }) => ({ n: index + 1, start, end })),
    };
  },
} satisfies Handlers;
