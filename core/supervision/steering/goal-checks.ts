import { globSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { stripAnsi } from '../../base/matching/ansi.ts';
import type { Call } from '../../base/operations/handlers.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Mio } from '../../base/store/mio.ts';
import { privateFolder, readTextIfPresent } from '../../base/system/home.ts';
import type { Env, Machine } from '../../base/system/machine.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import type { GoalUpdate } from '../../contract/wakes.ts';
import { commandRefusal } from '../approvals/authorize.ts';
import { runOnce } from '../jobs/run-once.ts';
import { UNFINISHED } from './goals.ts';

/** Kept in a private file, since neither an environment nor an unredacted command may enter the database. */
interface CheckSpec {
  command: string;
  cwd: string;
  /** Absent for a goal from the window, whose check takes the environment of the agent that reports. */
  env?: Env | undefined;
  byPerson: boolean;
}

const TIMEOUT_MINUTES = 10;
const SHOWN_CHARACTERS = 2000;

/** Some hosts give up on a call that is silent for a minute. */
const HEARTBEAT_MS = 10_000;

const specFile = (machine: Machine, goalId: string) => join(privateFolder(machine, 'goals'), `${goalId}.json`);

export function saveCheck(machine: Machine, goalId: string, spec: CheckSpec): void {
  writeFileSync(specFile(machine, goalId), JSON.stringify(spec), { mode: 0o600 });
}

/** Deletes the checks of goals that have ended or were forgotten. */
export function dropEndedChecks({ store, machine }: Mio): void {
  for (const name of globSync('goals/*.json', { cwd: machine.mioHome })) {
    const isNeeded = store.get(`SELECT 1 FROM goals WHERE id = ? AND ${UNFINISHED}`, basename(name, '.json'));
    if (!isNeeded) rmSync(join(machine.mioHome, name), { force: true });
  }
}

export async function runCheck({ mio, caller, signal, progress }: Call, goalId: string): Promise<GoalUpdate['check']> {
  const saved = readTextIfPresent(specFile(mio.machine, goalId));
  if (!saved)
    throw new MioError('not_found', say("The goal's check is not on this machine. Stop the goal and start it again."));
  const { command, cwd, env = caller.env, byPerson }: CheckSpec = JSON.parse(saved);
  const refusal = byPerson ? undefined : await commandRefusal(mio, command);
  if (refusal) throw new MioError('denied', refusal);
  const heartbeat = setInterval(() => progress({ message: "Running the goal's check" }), HEARTBEAT_MS);
  const run = runOnce(mio.machine, { command, cwd, env, signal, timeoutMs: TIMEOUT_MINUTES * 60_000 });
  const { exitCode, timedOut, spawnError, output } = await run.finally(() => clearInterval(heartbeat));
  signal.throwIfAborted();
  const text = [output.trimEnd(), spawnError, timedOut && `It was stopped after ${TIMEOUT_MINUTES} minutes.`];
  return {
    passed: exitCode === 0 && !timedOut,
    exitCode,
    output: redact(stripAnsi(text.filter(Boolean).join('\n')))
      .slice(-SHOWN_CHARACTERS)
      .toWellFormed(),
  };
}
