import { rmSync } from 'node:fs';
import { matchLines } from '../../base/matching/matcher.ts';
import { checkPattern } from '../../base/matching/pattern.ts';
import type { Call } from '../../base/operations/handlers.ts';
import { ensureProject } from '../../base/projects/identity.ts';
import { redact } from '../../base/redaction/redact.ts';
import { homeIdentity } from '../../base/system/home-identity.ts';
import { newId } from '../../base/system/ids.ts';
import { clip, oneLine } from '../../base/system/text.ts';
import { MioError } from '../../contract/errors.ts';
import { inField } from '../../contract/field-problems.ts';
import type { RestartedJob, StartedJob, StartJobInput } from '../../contract/jobs.ts';
import { say } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import { authorizeCommand, isPerson } from '../approvals/authorize.ts';
import { endEpisodes } from '../events/episodes.ts';
import { namedOwner } from '../sessions/choose.ts';
import { specOfFinished, withCallersEnv } from './again.ts';
import { commandText, shownCommand } from './command-line.ts';
import { commandEnv } from './environment.ts';
import { jobFiles, type Membership, type Recipe, type Spec, writeSpec } from './files.ts';
import { refuseBusyPort } from './health/holder.ts';
import { isLongRunning } from './long-running.ts';
import { isOfOtherHome } from './other-home.ts';
import { withNewSpool } from './output/output.ts';
import { addReader } from './output/reader.ts';
import { workingFolder } from './paths.ts';
import { backgroundInput, bufferingHint } from './pipelines.ts';
import { preflight } from './preflight.ts';
import { findJobRow, getJobRow, type JobRow, toJob, updateJobRow } from './rows.ts';
import { NO_PROCESS } from './run.ts';
import type { Supervised } from './supervised.ts';
import type { Supervisor } from './supervisor.ts';

const AGENT_TIMEOUT_SECONDS = 3600;
const DEFAULT_MAX_RESTARTS = 5;
const MOST_LIVE_JOBS = 256;

const timeoutAt = (now: number, { timeoutSeconds }: Recipe) =>
  timeoutSeconds > 0 ? Math.round(now + timeoutSeconds * 1000) : null;

/** Nobody waits for the end of a server, or of what is to be restarted whenever it fails. */
function timeLimit(input: StartJobInput, isAgents: boolean): Pick<Recipe, 'timeoutSeconds' | 'isDefaultTimeout'> {
  const { timeoutSeconds, restartOnFailure, maxRestarts } = input;
  if (timeoutSeconds !== undefined) return { timeoutSeconds };
  if (!isAgents || restartOnFailure || maxRestarts || input.ready || isLongRunning(commandText(input)))
    return { timeoutSeconds: 0 };
  return { timeoutSeconds: AGENT_TIMEOUT_SECONDS, isDefaultTimeout: true };
}

function namesake(supervisor: Supervisor, name: string | undefined, spec: Spec): Supervised | undefined {
  if (name === undefined) return undefined;
  const found = supervisor
    .all()
    .find(({ row }) => row.status === 'running' && !row.stopping && row.cwd === spec.cwd && row.name === redact(name));
  if (!found || commandText(found.spec) === commandText(spec)) return found;
  throw new MioError(
    'conflict',
    say('A job named "{name}" ({id}) is running another command in this folder. Stop it, or choose another name.', {
      name: found.row.name,
      id: found.row.id,
    }),
  );
}

function checkRoom(supervisor: Supervisor): void {
  if (supervisor.all().length < MOST_LIVE_JOBS) return;
  throw new MioError(
    'limit_exceeded',
    say('{limit} jobs are running already. Stop some first.', { limit: MOST_LIVE_JOBS }),
  );
}

/** Checks and records a job. Nothing runs until it is launched. A stack's process has been approved with its stack. */
export async function prepareJob(
  supervisor: Supervisor,
  input: StartJobInput,
  call: Call,
  stack?: Membership,
): Promise<StartedJob> {
  const { mio, caller } = call;
  const { store, machine } = mio;
  const { argv, command, match, ready, health, lifetime = 'persistent' } = input;
  const isAgents = caller.door === 'mcp' || caller.host !== undefined || input.session !== undefined;
  const recipe: Recipe = { argv, command, match, tty: input.tty, ...timeLimit(input, isAgents) };
  const id = newId('job');
  const cwd = workingFolder(call, input.cwd);
  const env = commandEnv({ ...caller.env, ...stack?.variables }, cwd, id);
  const stdin = backgroundInput(recipe);
  const spec: Spec = { ...recipe, id, cwd, env, stdin, ready, health, stack, governed: !isPerson(caller) };
  preflight(machine, recipe, cwd, spec.env);
  if (ready?.line !== undefined) checkPattern('ready.line', ready.line);
  if (lifetime === 'session') {
    if (caller.door !== 'mcp' || caller.pid === undefined) {
      throw new MioError(
        'invalid_input',
        inField('lifetime', say('only a job started over MCP has a session to end with.')),
      );
    }
    spec.tiedTo = {
      pid: caller.pid,
      identity: await supervisor.control.identityOf(caller.pid),
      sessionId: caller.sessionId,
    };
  }
  const shown = shownCommand(recipe);
  await namesake(supervisor, input.name, spec)?.launchSettled();
  if (!namesake(supervisor, input.name, spec)) {
    checkRoom(supervisor);
    await refuseBusyPort(mio, supervisor.control, input.name ?? 'The job', spec);
    if (!stack) await authorizeCommand(call, { command: commandText(recipe), shown, cwd, purpose: 'job' });
    // Starts the worker now, so that the first line does not wait for it.
    if ((match ?? ready?.line) !== undefined) await matchLines(machine, '^', '');
  }
  // Asked again, since another caller may have started it, or taken the last place, during the approval.
  const running = namesake(supervisor, input.name, spec);
  if (running) return { ...toJob(running.row), existing: true };
  checkRoom(supervisor);

  const now = machine.now();
  const pattern = match === undefined ? null : redact(match);
  const values = {
    id,
    name: input.name === undefined ? clip(oneLine(shown), 40) : redact(input.name),
    command: shown,
    recipe: shown !== commandText(recipe) || pattern !== (match ?? null) ? null : JSON.stringify(recipe),
    cwd,
    project_id: ensureProject(mio, cwd).id,
    status: 'running',
    pattern,
    wake: Number(input.wake ?? false),
    tty: Number(input.tty ?? false),
    lifetime,
    max_restarts: input.maxRestarts ?? (input.restartOnFailure ? DEFAULT_MAX_RESTARTS : 0),
    home: homeIdentity(machine),
    stack_id: stack?.id ?? null,
    owner_host: caller.host ?? null,
    owner_session: input.session ? namedOwner(mio, input.session) : (caller.sessionId ?? null),
    started_at: now,
    timeout_at: timeoutAt(now, recipe),
  } satisfies Partial<JobRow>;
  const columns = Object.keys(values);
  const row = store.write('jobs', () => {
    store.run(`INSERT INTO jobs (${columns}) VALUES (${columns.map((column) => `@${column}`)})`, values);
    writeSpec(machine, spec);
    return getJobRow(store, id) as JobRow;
  });
  if (input.streamed && caller.door === 'cli') addReader(jobFiles(machine, id).folder);
  const job = supervisor.add(row, spec);
  // Naming a session asks for a wake, also for a run that someone watches.
  if (input.foreground && input.session === undefined) job.attend(caller.pid ?? process.pid, caller.door === 'cli');
  const isListenedTo = match !== undefined || input.wake === true;
  return {
    ...toJob(job.row),
    existing: false,
    hint: input.tty ? undefined : bufferingHint(commandText(spec), isListenedTo),
  };
}

export async function prepareRestart(
  supervisor: Supervisor,
  { id: reference, freshEnv }: ParsedInput<'jobs.prepareRestart'>,
  call: Call,
): Promise<RestartedJob> {
  const { mio, caller } = call;
  const { store, machine } = mio;
  const found = findJobRow(call, reference);
  const { id } = found;
  const live = supervisor.get(id)?.spec;
  const earlier = live ? { spec: live, isWhole: true } : specOfFinished(found, call);
  const spec = {
    ...(freshEnv ? withCallersEnv(earlier.spec, call) : earlier.spec),
    stdin: backgroundInput(earlier.spec),
  };
  if (isOfOtherHome(mio, found)) {
    // Processes are found by their job's id, which the other home may be using too.
    const { argv, command, match, timeoutSeconds, cwd, ready, health } = spec;
    const kept = { name: found.name, tty: spec.tty, wake: found.wake === 1, maxRestarts: found.max_restarts };
    const input = { argv, command, match, timeoutSeconds, cwd, ready, health, ...kept };
    return { ...(await prepareJob(supervisor, input, call)), environment: 'caller' };
  }
  preflight(machine, spec, workingFolder(call, spec.cwd), spec.env);
  if (!live && !namesake(supervisor, found.name, spec)) await refuseBusyPort(mio, supervisor.control, found.name, spec);
  await authorizeCommand(call, {
    command: commandText(spec),
    shown: shownCommand(spec),
    cwd: spec.cwd,
    purpose: 'restart',
  });

  const freshRun = (): Partial<JobRow> => ({
    status: 'running',
    exit_code: null,
    signal: null,
    crashes: 0,
    leftovers: 0,
    started_at: machine.now(),
    ended_at: null,
    timeout_at: timeoutAt(machine.now(), spec),
    ...(caller.sessionId !== undefined && { owner_host: caller.host ?? null, owner_session: caller.sessionId }),
  });
  if (!(await supervisor.get(id)?.prepareRestart(spec, freshRun))) {
    if (supervisor.get(id))
      throw new MioError('conflict', say('{name} is already being restarted.', { name: found.name }));
    const twin = namesake(supervisor, found.name, spec);
    if (twin)
      throw new MioError('conflict', say('{name} is already running as {id}.', { name: found.name, id: twin.row.id }));
    checkRoom(supervisor);
    const row = store.write('jobs', () => {
      const { checkpoint, restarts, lines } = findJobRow(call, id);
      updateJobRow(store, id, {
        ...freshRun(),
        ...NO_PROCESS,
        restarts: restarts + 1,
        first_line: lines + 1,
        lifetime: spec.tiedTo ? 'session' : 'persistent',
        // Otherwise a run that prints what the last one did would pass for read.
        checkpoint: checkpoint && withNewSpool(checkpoint),
      });
      rmSync(jobFiles(machine, id).spool, { force: true });
      writeSpec(machine, spec);
      return findJobRow(call, id);
    });
    supervisor.add(row, spec);
  }
  endEpisodes(mio, id, 'superseded');
  return { ...toJob(findJobRow(call, id)), environment: earlier.isWhole && !freshEnv ? 'kept' : 'caller' };
}
