import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { App } from 'electron';
import { readTextIfPresent } from '../core/base/system/home.ts';
import { derivedId } from '../core/base/system/ids.ts';
import { launchAgentPath, launchAgentText, plistString } from '../core/base/system/launch-agent.ts';
import { hasCustomHome, type Machine } from '../core/base/system/machine.ts';
import { autostartPath } from '../core/base/system/xdg.ts';
import type { DesktopState } from '../core/contract/bridge.ts';

export const HIDDEN_FLAG = '--hidden';

/** A Windows login entry can carry arguments, but no variables. */
const HOME_FLAG = '--mio-home=';

export function homeFromArguments(argv: string[]): { MIO_HOME?: string } {
  const home = argv.find((word) => word.startsWith(HOME_FLAG))?.slice(HOME_FLAG.length);
  return home ? { MIO_HOME: home } : {};
}

export interface LoginItem {
  state(): DesktopState['launchAtLogin'];
  set(enabled: boolean): void;
}

/** Starts this app. */
type Command = [executable: string, ...words: string[]];

type LoginApi = Pick<App, 'getLoginItemSettings' | 'setLoginItemSettings'>;

/** The desktop entry format quotes an argument, then escapes the whole value once more. */
function desktopEntryWord(word: string): string {
  const quoted = /^[\w./=-]+$/.test(word) ? word : `"${word.replace(/["`$\\]/g, '\\$&')}"`;
  return quoted.replaceAll('\\', '\\\\').replaceAll('%', '%%').replaceAll('\n', '\\n');
}

function writeOrRemove(file: string, text: string | false): void {
  if (text === false) return void rmSync(file, { force: true });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

function autostartEntry(machine: Machine, command: Command): LoginItem {
  const file = autostartPath(machine);
  const exec = ['env', `MIO_HOME=${machine.mioHome}`, ...command, HIDDEN_FLAG].map(desktopEntryWord).join(' ');
  return {
    state() {
      const entry = readTextIfPresent(file);
      // An entry from before the app was moved starts nothing.
      if (!entry?.includes(desktopEntryWord(command[0]))) return 'off';
      // Desktops switch an entry off by adding one of these lines.
      return /^(Hidden=true|X-GNOME-Autostart-enabled=false)/m.test(entry) ? 'off' : 'on';
    },
    set: (enabled) =>
      writeOrRemove(
        file,
        enabled && `[Desktop Entry]\nType=Application\nName=Mio\nIcon=mio\nExec=${exec}\nTerminal=false\n`,
      ),
  };
}

/** macOS starts a registered app with no arguments or variables, which suits neither a clone nor another home. */
function launchAgent(machine: Machine, command: Command): LoginItem {
  const label = `mio.${derivedId('app', machine.mioHome)}`;
  const file = launchAgentPath(machine, label);
  const agent = { label, command: [...command, HIDDEN_FLAG], env: { MIO_HOME: machine.mioHome }, restarts: false };
  return {
    state: () => (readTextIfPresent(file)?.includes(plistString(command[0])) ? 'on' : 'off'),
    set: (enabled) => writeOrRemove(file, enabled && launchAgentText(agent)),
  };
}

/** Windows finds the entry again only by the same path and arguments. Electron quotes the arguments, but not the path. */
function windowsEntry(machine: Machine, [path, ...words]: Command) {
  const home = hasCustomHome(machine) ? [HOME_FLAG + machine.mioHome] : [];
  return { path: `"${path}"`, args: [...words, ...home, HIDDEN_FLAG] };
}

/** Electron's API does not cover Linux. */
export function loginItem(machine: Machine, api: LoginApi, command: Command): LoginItem {
  if (machine.platform === 'linux') return autostartEntry(machine, command);
  if (machine.platform === 'darwin' && (command.length > 1 || hasCustomHome(machine)))
    return launchAgent(machine, command);
  const entry = machine.platform === 'win32' ? windowsEntry(machine, command) : {};
  return {
    state() {
      const { openAtLogin, status, launchItems = [] } = api.getLoginItemSettings(entry);
      if (status === 'requires-approval') return 'needs-approval';
      // Task Manager switches an entry off without removing it.
      return openAtLogin && launchItems.every(({ enabled }) => enabled) ? 'on' : 'off';
    },
    set: (openAtLogin) => api.setLoginItemSettings({ ...entry, openAtLogin }),
  };
}
