// Has the system's service manager keep the runtime going on a machine without the tray app.

import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { launcherPath, refreshLauncher } from '../../agents/adapter/launcher.ts';
import { derivedId } from '../../base/system/ids.ts';
import { launchAgentPath, launchAgentText } from '../../base/system/launch-agent.ts';
import { hasCustomHome, type Machine } from '../../base/system/machine.ts';
import { oneLine } from '../../base/system/text.ts';
import { userConfigFolder } from '../../base/system/xdg.ts';
import { codeOf, MioError, messageOf } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';

const COMMAND_MS = 30_000;

type Command = [program: string, ...words: string[]];

interface SystemService {
  file: string;
  text: string;
  load: Command[];
  unload: Command;
}

/** The launcher finds Mio again after an upgrade or a move. */
const keeperCommand = (machine: Machine) => ['/bin/sh', launcherPath(machine), 'runtime', 'keep'];

const keeperEnv = ({ mioHome, env }: Machine) => ({ MIO_HOME: mioHome, PATH: env.PATH ?? '/usr/bin:/bin' });

/** Each home has a service of its own. */
const serviceName = (machine: Machine) => (hasCustomHome(machine) ? derivedId('runtime', machine.mioHome) : 'runtime');

const unitWord = (word: string) => `"${word.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('%', '%%')}"`;

function systemdUnit(machine: Machine): SystemService {
  const unit = `mio-${serviceName(machine)}.service`;
  const variables = Object.entries(keeperEnv(machine)).map(([name, value]) => unitWord(`${name}=${value}`));
  const words = keeperCommand(machine).map((word) => unitWord(word).replaceAll('$', () => '$$'));
  return {
    file: join(userConfigFolder(machine), 'systemd', 'user', unit),
    text: `[Unit]
Description=Mio's runtime

[Service]
ExecStart=${words.join(' ')}
Environment=${variables.join(' ')}
Restart=on-failure
RestartSec=5
# 127 means that Mio has been deleted.
RestartPreventExitStatus=127
# Jobs outlive the runtime, and one that runs out of memory ends alone.
KillMode=process
OOMPolicy=continue

[Install]
WantedBy=default.target
`,
    load: [
      ['systemctl', '--user', 'daemon-reload'],
      ['systemctl', '--user', 'enable', '--now', unit],
    ],
    unload: ['systemctl', '--user', 'disable', '--now', unit],
  };
}

function launchAgent(machine: Machine): SystemService {
  const label = `mio.${serviceName(machine)}`;
  const file = launchAgentPath(machine, label);
  // The `user` domain would not load it again at login.
  const domain = `gui/${userInfo().uid}`;
  return {
    file,
    text: launchAgentText({ label, command: keeperCommand(machine), env: keeperEnv(machine), restarts: true }),
    load: [['launchctl', 'bootstrap', domain, file]],
    unload: ['launchctl', 'bootout', `${domain}/${label}`],
  };
}

function systemService(machine: Machine): SystemService {
  if (machine.platform === 'linux') return systemdUnit(machine);
  if (machine.platform === 'darwin') return launchAgent(machine);
  throw new MioError('unsupported', say('This needs systemd or launchd. Here, turn on "Launch at login" in the app.'));
}

async function run({ env }: Machine, [program, ...words]: Command): Promise<void> {
  try {
    await promisify(execFile)(program, words, { env, timeout: COMMAND_MS });
  } catch (cause) {
    const reason = codeOf(cause) === 'ENOENT' ? say('there is no {program}', { program }) : oneLine(messageOf(cause));
    const otherwise = say('Have your own service manager run "mio runtime keep" instead.');
    throw new MioError(
      'unsupported',
      say('The service could not be set up ({reason}). {otherwise}', { reason, otherwise }),
      { cause },
    );
  }
}

/** The file that `enableService` wrote, if it is there. */
export function enabledService(machine: Machine): string | null {
  const file = ['linux', 'darwin'].includes(machine.platform) && systemService(machine).file;
  return file && existsSync(file) ? file : null;
}

/** Returns the file that it removed, if there was one. The runtime and its jobs go on. */
export async function disableService(machine: Machine): Promise<string | null> {
  const file = enabledService(machine);
  if (!file) return null;
  // It may not be loaded, and without its file it never will be again.
  await run(machine, systemService(machine).unload).catch(() => {});
  rmSync(file, { force: true });
  return file;
}

/** Returns the file that it wrote. A failure leaves none. */
export async function enableService(machine: Machine): Promise<string> {
  const { file, text, load } = systemService(machine);
  refreshLauncher(machine);
  await disableService(machine);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  try {
    for (const command of load) await run(machine, command);
  } catch (error) {
    await disableService(machine);
    throw error;
  }
  return file;
}
