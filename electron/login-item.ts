import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { App } from 'electron';
import { readTextIfPresent } from '../core/base/system/home.ts';
import type { Machine } from '../core/base/system/machine.ts';
import type { DesktopState } from '../core/contract/bridge.ts';

export const HIDDEN_FLAG = '--hidden';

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

function autostartEntry({ env, home, mioHome }: Machine, command: Command): LoginItem {
  const file = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'autostart', 'mio.desktop');
  const exec = ['env', `MIO_HOME=${mioHome}`, ...command, HIDDEN_FLAG].map(desktopEntryWord).join(' ');
  return {
    state() {
      const entry = readTextIfPresent(file);
      // An entry from before the app was moved starts nothing.
      if (!entry?.includes(desktopEntryWord(command[0]))) return 'off';
      // Desktops switch an entry off by adding one of these lines.
      return /^(Hidden=true|X-GNOME-Autostart-enabled=false)/m.test(entry) ? 'off' : 'on';
    },
    set(enabled) {
      if (!enabled) return rmSync(file, { force: true });
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, `[Desktop Entry]\nType=Application\nName=Mio\nIcon=mio\nExec=${exec}\nTerminal=false\n`);
    },
  };
}

/** Electron's API does not cover Linux. */
export function loginItem(machine: Machine, api: LoginApi, command: Command): LoginItem {
  if (machine.platform === 'linux') return autostartEntry(machine, command);
  const [path, ...words] = command;
  // Windows finds the entry again only by the same path and arguments.
  const entry = machine.platform === 'win32' ? { path, args: [...words.map((word) => `"${word}"`), HIDDEN_FLAG] } : {};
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
