import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, statSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isatty } from 'node:tty';
import { MioError, reasonOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { decoded, say } from '../../contract/message.ts';
import { privateFolder, readTextIfPresent } from '../system/home.ts';
import { type Machine, nodeModeEnv, ownAppImage, programPath } from '../system/machine.ts';
import { isWalledIn } from '../system/namespaces.ts';
import { compareVersions, VERSION } from '../system/version.ts';
import { windowsTool } from '../system/windows.ts';
import { connectToRuntime, type RuntimeConnection } from './connection.ts';
import type { Build } from './frames.ts';
import { clearStoppedMark } from './stopped.ts';
import { NODE_RELAY, THROUGH_WMI } from './windows-relay.ts';

const START_TIMEOUT_MS = 30_000;

/** The runtime's exit code when another holds the lock. */
export const EXIT_ALREADY_RUNNING = 3;

/** The runtime serves every caller, so it inherits nobody's keys or project settings. */
const INHERITED =
  /^(HOME|USER|LOGNAME|PATH|SHELL|LANG|LC_\w+|TZ|TMPDIR|TEMP|TMP|USERPROFILE|APPDATA|LOCALAPPDATA|SYSTEMROOT|WINDIR|COMSPEC|PATHEXT|APPIMAGE|APPDIR|MIO_OBSERVE_VERBOSE)$/i;

/** Electron's main process keeps about 30 descriptors that a child would inherit, and pass on to every job. */
const DESCRIPTORS_TO_COVER = 256;

const failureFile = (machine: Machine) => join(machine.mioHome, 'run', 'start-failure');

export function currentBuild(machine: Machine): Build {
  const builtAt = statSync(programPath(machine, 'runtime'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return { version: VERSION, builtAt };
}

/** The runtime has no pipe to whoever started it, so it leaves its reason in a file. */
export function leaveStartFailure(machine: Machine, text: string): void {
  writeFileSync(failureFile(machine), text);
}

/** An AppImage's files vanish with the process that mounted them, so a program that outlives it mounts its own. */
export function mountedCommand(machine: Machine, name: string): [string, string[]] {
  const program = programPath(machine, name);
  const appImage = ownAppImage(machine);
  if (!appImage) return [machine.executable, [program]];
  const load = "require(require('node:path').resolve(process.execPath, process.argv[1]))";
  // The AppImage puts --no-sandbox first, where Node mode rejects it, unless the flag is already somewhere.
  return [appImage, ['-e', load, '--', relative(machine.executable, program), '--no-sandbox']];
}

/** The tray app and a person's terminal are in no job that a host will close, and are spared PowerShell's start. */
function mayRunInsideHost({ isElectron, env }: Machine): boolean {
  const isTrayApp = isElectron && !env.ELECTRON_RUN_AS_NODE;
  return !isTrayApp && !isatty(1);
}

/**
 * Some hosts end every descendant of their MCP server. So the runtime is the child of a relay, which passes on its exit
 * code if it fails to start, and is killed once it has started.
 */
export function throughRelay(machine: Machine, [program, words]: [string, string[]]): [string, string[]] {
  if (machine.platform !== 'win32') return ['/bin/sh', ['-c', '"$@"; exit $?', 'mio-relay', program, ...words]];
  const powershell = mayRunInsideHost(machine) ? windowsTool(machine.env, 'powershell') : '-';
  return [machine.executable, ['-e', NODE_RELAY, '--', powershell, THROUGH_WMI, program, ...words]];
}

async function dismiss(relay: ChildProcess): Promise<void> {
  const gone = once(relay.removeAllListeners('exit'), 'exit');
  if (relay.kill('SIGKILL')) await gone;
}

/** Returns the relay. */
function spawnRuntime(machine: Machine, onEnd: (problem: Message | undefined) => void): ChildProcess {
  privateFolder(machine, 'run');
  // Fails here, where someone can be told, if the runtime could not even leave its reason.
  leaveStartFailure(machine, '\n');
  clearStoppedMark(machine);
  const inherited = Object.entries(machine.env).filter(([name]) => INHERITED.test(name));
  const nothing = openSync(devNull, 'r+');
  try {
    const covered = machine.isElectron && machine.platform !== 'win32' ? DESCRIPTORS_TO_COVER : 3;
    return spawn(...throughRelay(machine, mountedCommand(machine, 'runtime')), {
      cwd: machine.mioHome,
      env: { ...Object.fromEntries(inherited), ...nodeModeEnv(machine), MIO_HOME: machine.mioHome },
      stdio: Array.from({ length: covered }, () => nothing),
      detached: true,
      windowsHide: true,
    })
      .once('error', (error) => onEnd(reasonOf(error)))
      .once('exit', (code, signal) => {
        const left = readTextIfPresent(failureFile(machine))?.trim();
        const ending = signal ?? say('code {code}', { code: String(code) });
        const reason = left ? decoded(left) : say('It ended with {ending}.', { ending });
        onEnd(code === 0 || code === EXIT_ALREADY_RUNNING ? undefined : reason);
      });
  } finally {
    closeSync(nothing);
  }
}

function isOlder(running: Build, own: Build): boolean {
  return (compareVersions(running.version, own.version) || running.builtAt - own.builtAt) < 0;
}

/** A runtime inside a sandbox can neither see nor stop the jobs outside it, while one outside serves both. */
function isInnerTwin({ build, whereabouts }: RuntimeConnection, own: Build): boolean {
  return whereabouts !== undefined && !isOlder(own, build) && isWalledIn(whereabouts);
}

/** Connects to the runtime, first starting one or replacing an older or sandboxed one. */
export async function ensureRuntime(machine: Machine): Promise<RuntimeConnection> {
  const deadline = performance.now() + START_TIMEOUT_MS;
  let relay: ChildProcess | undefined;
  let problem: Message | undefined;
  let hasRetired = false;
  try {
    while (performance.now() < deadline) {
      const connection = await connectToRuntime(machine);
      const own = currentBuild(machine);
      // Only once, since a service in the sandbox may be quicker to start the next.
      const isWalled: boolean = connection !== undefined && !hasRetired && isInnerTwin(connection, own);
      if (connection && !isWalled && !isOlder(connection.build, own)) return connection;
      hasRetired ||= isWalled;
      if (connection) await connection.retire();
      else if (problem) break;
      else {
        relay ??= spawnRuntime(machine, (reason) => {
          relay = undefined;
          problem = reason;
        });
      }
      await sleep(20);
    }
  } finally {
    if (relay) await dismiss(relay);
  }
  const reason = problem ?? say('See {path}.', { path: join(machine.mioHome, 'logs', 'runtime.log') });
  throw new MioError('runtime_unavailable', say("Mio's runtime did not start. {reason}", { reason }));
}
