import { basename, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { parseMoment } from '../../base/dates/moment.ts';
import { checkPattern } from '../../base/matching/pattern.ts';
import type { Call, Handlers } from '../../base/operations/handlers.ts';
import { projectById, projectOf } from '../../base/projects/identity.ts';
import { realFolder } from '../../base/projects/locate.ts';
import { resolveProject } from '../../base/projects/scope.ts';
import { redact } from '../../base/redaction/redact.ts';
import { newId } from '../../base/system/ids.ts';
import { statOf } from '../../base/system/stat.ts';
import { clip, oneLine } from '../../base/system/text.ts';
import { MioError } from '../../contract/errors.ts';
import { inField } from '../../contract/field-problems.ts';
import { type Message, say, type Unworded } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import { CHECK_DEFAULTS, type CreatedWatch, type OutputOptions, type WatchKind } from '../../contract/watches.ts';
import { authorizeCommand, isPerson } from '../approvals/authorize.ts';
import { callerPath, workingFolder } from '../jobs/paths.ts';
import { namedOwner } from '../sessions/choose.ts';
import { refusalOf } from './access.ts';
import { skipExisting } from './file-probe.ts';
import { maySeeOutput, obtainAccess } from './permission.ts';
import { type Request, requestOf } from './requests.ts';
import { findWatch, type Progress, selectWatches, toWatch, type WatchRow, type WatchSettings } from './rows.ts';
import { DEFAULT_LIFE_MS, Step } from './rules.ts';
import { findSource } from './sources.ts';
import { deleteSpec, readSpec, type Spec, writeSpec } from './spec.ts';
import type { Supervisor } from './supervisor.ts';

const MAX_WATCHES = 1000;
const FILE_SILENCE_SECONDS = 10 * 60;
/** The reply tells of a missing file or a mistyped command, but does not wait for a slow check. */
const FIRST_LOOK_MS = 1000;

type Common = Omit<ParsedInput<'watches.group'>, 'members' | 'until'>;

interface Draft {
  kind: WatchKind;
  name: string;
  target: string;
  cwd: string | null;
  settings: WatchSettings;
  spec?: Spec;
  progress?: Progress | undefined;
  detail?: Message | undefined;
}

export const commandName = (command: string): string => clip(oneLine(redact(command)), 60);

export function expiryOf(seconds: number, now: number): number | null {
  return seconds === 0 ? null : Math.round(now + seconds * 1000);
}

function outputSettings({ ok, fail, silenceSeconds, semanticMode }: OutputOptions, silence: number): WatchSettings {
  if (ok) checkPattern('ok', ok);
  if (fail) checkPattern('fail', fail);
  return {
    ok: ok && redact(ok),
    fail: fail && redact(fail),
    silenceSeconds: silenceSeconds ?? silence,
    semanticMode: semanticMode ?? 'off',
  };
}

/** The window has no folder, so there a file's watch goes to the project that holds the file, if Mio knows one. */
function projectFor({ mio, caller }: Call, named: string | undefined, { kind, target, cwd }: Omit<Draft, 'spec'>) {
  const asking = { mio, caller: { cwd: caller.cwd ?? cwd } };
  if (named || asking.caller.cwd) return resolveProject(asking, named);
  return kind === 'file' ? projectById(mio.store, projectOf(mio, dirname(target)).id) : undefined;
}

function newRow(call: Call, input: Common, { spec: _, ...draft }: Draft): WatchRow {
  const { mio, caller } = call;
  const now = mio.machine.now();
  const deadlineAt = input.deadline === undefined ? null : parseMoment('deadline', input.deadline, now);
  const { expireSeconds } = input;
  const project = projectFor(call, input.project, draft);
  return {
    id: newId('watch'),
    ...draft,
    name: redact(input.name ?? draft.name),
    target: redact(draft.target),
    objective: input.objective ? redact(input.objective) : null,
    lifecycle: 'active',
    taskState: 'unknown',
    health: 'healthy',
    detail: draft.detail ?? null,
    controlRevision: 1,
    progress: draft.progress ?? {},
    openEpisodes: 0,
    projectId: project?.id ?? null,
    project: project?.name ?? null,
    host: caller.host ?? null,
    sessionId: input.session ? namedOwner(mio, input.session) : (caller.sessionId ?? null),
    createdAt: now,
    deadlineAt,
    expiresAt: expireSeconds === undefined ? (deadlineAt ?? now) + DEFAULT_LIFE_MS : expiryOf(expireSeconds, now),
    lastActivityAt: null,
    finishedAt: null,
  };
}

/** What makes two watches the same: what they look at, and what they take for a verdict. */
function identityOf({ kind, cwd, name, objective, deadlineAt, settings, progress }: WatchRow, spec?: Spec): unknown[] {
  if (kind === 'deadline') return [name, objective, deadlineAt];
  if (kind === 'group') return [settings.until, progress.members?.map(({ id }) => id).sort()];
  return [spec?.path ?? cwd, spec?.command, spec?.ok, spec?.fail, new Set(settings.failCodes)];
}

/**
 * Each agent session gets a watch of its own, since only a watch's owner is woken. One that may not read the file,
 * or skipped lines that this one is to judge, is no use.
 */
function findDuplicate({ mio }: Call, row: WatchRow, spec?: Spec): WatchRow | undefined {
  return selectWatches(
    mio.store,
    `finished_at IS NULL AND kind = @kind AND (target = @target OR kind = 'group') AND project_id IS @projectId
       AND (kind != 'deadline' OR name = @name)
       AND (@sessionId IS NULL OR owner_session IS NULL OR owner_session = @sessionId)`,
    row,
  )
    .filter(({ progress }) => !(row.kind === 'file' && !row.progress.cursor && progress.skipped))
    .filter(({ settings }) => !spec?.path || !refusalOf(mio.machine, settings.access, realFolder(spec.path)))
    .find((other) => isDeepStrictEqual(identityOf(other, readSpec(mio.machine, other.id)), identityOf(row, spec)));
}

export function creationHandlers(supervisor: Supervisor) {
  const shown = (call: Call, id: string, existing: boolean): Unworded<CreatedWatch> => ({
    ...toWatch(findWatch(call, id)),
    existing,
  });

  /** The id of the watch that already answers this request. */
  function reuse(call: Call, request: Request, row: WatchRow, spec?: Spec): string | undefined {
    const done = request.done();
    const duplicate = done ? undefined : findDuplicate(call, row, spec);
    if (!duplicate || (!row.sessionId && !maySeeOutput(call, duplicate))) return done;
    if (row.sessionId && !duplicate.sessionId) {
      const current = supervisor.current(duplicate.id) ?? duplicate;
      const settings = { ...current.settings, access: row.settings.access ?? current.settings.access };
      const adopted = { ...current, settings, host: row.host, sessionId: row.sessionId };
      supervisor.apply(new Step(adopted, row.createdAt));
    }
    if (row.deadlineAt !== null && duplicate.deadlineAt === null) {
      const step = new Step(supervisor.current(duplicate.id) ?? duplicate, row.createdAt);
      supervisor.apply(step.moveDeadline(row.deadlineAt));
    }
    call.mio.store.write([], () => request.record(duplicate.id));
    return duplicate.id;
  }

  async function create(call: Call, input: Common, draft: Draft, authorize?: () => Promise<void>) {
    const { store, machine } = call.mio;
    const request = requestOf(call, draft.kind, input);
    // Asked first, since a retry can come after the deadline that it names.
    let existing = request.done() ?? reuse(call, request, newRow(call, input, draft), draft.spec);
    if (!existing) await authorize?.();
    // Approval takes time, in which the same request may have come again.
    existing ??= request.done();
    if (existing) return shown(call, existing, true);
    const row = newRow(call, input, draft);
    existing = reuse(call, request, row, draft.spec);
    if (existing) return shown(call, existing, true);

    const live = store.get<{ count: number }>('SELECT count(*) AS count FROM watches WHERE finished_at IS NULL');
    if ((live?.count ?? 0) >= MAX_WATCHES) {
      throw new MioError(
        'limit_exceeded',
        say('There are already {limit} watches. Close some first.', { limit: MAX_WATCHES }),
      );
    }
    if (draft.spec) writeSpec(machine, row.id, draft.spec);
    try {
      supervisor.apply(new Step(row, row.createdAt), () => request.record(row.id));
    } catch (error) {
      deleteSpec(machine, row.id);
      throw error;
    }
    await Promise.race([supervisor.look(row.id), sleep(FIRST_LOOK_MS, undefined, { ref: false })]);
    return shown(call, row.id, false);
  }

  return {
    'watches.file': async (input, call) => {
      const path = callerPath(call, 'path', input.path);
      const options = outputSettings(input, FILE_SILENCE_SECONDS);
      const done = requestOf(call, 'file', input).done();
      if (done) return shown(call, done, true);
      // Before anything is read, and before another's watch of the file can be taken for this one.
      const access = await obtainAccess(call, path);
      const settings = { ...options, access };
      if (statOf(path)?.isFile() === false) {
        throw new MioError('invalid_input', inField('path', say('{path} is not a regular file.', { path })));
      }
      const spec = { path, ok: input.ok, fail: input.fail };
      const { progress, oldMatch } = input.fromStart ? {} : await skipExisting(call.mio.machine, spec, access);
      const detail = oldMatch
        ? say('Only new lines count, unless it is watched from the start. Already there: {line}', { line: oldMatch })
        : undefined;
      const cwd = call.caller.cwd;
      return create(call, input, {
        kind: 'file',
        name: basename(path),
        target: path,
        cwd,
        settings,
        spec,
        progress,
        detail,
      });
    },

    'watches.check': (input, call) => {
      const { command, ok, fail } = input;
      const cwd = workingFolder(call, input.cwd);
      const intervalSeconds = input.intervalSeconds ?? CHECK_DEFAULTS.intervalSeconds;
      const settings = {
        // Output cannot change between two runs.
        ...outputSettings(input, Math.max(CHECK_DEFAULTS.silenceSeconds, 3 * intervalSeconds)),
        intervalSeconds,
        timeoutSeconds: input.timeoutSeconds ?? CHECK_DEFAULTS.timeoutSeconds,
        failCodes: input.failCodes ?? [],
      };
      const spec = { command, env: call.caller.env, byPerson: isPerson(call.caller), ok, fail };
      const draft: Draft = { kind: 'check', name: commandName(command), target: command, cwd, settings, spec };
      return create(call, input, draft, () => authorizeCommand(call, { command, cwd, purpose: 'check' }));
    },

    'watches.group': (input, call) => {
      const sources = new Map(
        input.members.map((member) => findSource(call, member)).map((found) => [found.id, found]),
      );
      const members = [...sources.values()].map(({ id, name, taskState }) => ({ id, name, taskState }));
      const target = members.map(({ name }) => name).join(', ');
      const name = clip(`${input.until} of ${target}`, 60);
      const [cwd, settings] = [call.caller.cwd, { until: input.until }];
      return create(call, input, { kind: 'group', name, target, cwd, settings, progress: { members } });
    },

    'watches.deadline': (input, call) => {
      const name = input.objective ? clip(oneLine(redact(input.objective)), 60) : 'deadline';
      return create(call, input, { kind: 'deadline', name, target: '', cwd: call.caller.cwd, settings: {} });
    },
  } satisfies Handlers;
}
