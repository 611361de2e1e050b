import { dialog, shell } from 'electron';
import type { DesktopActions, DesktopState } from '../core/contract/bridge.ts';
import { replyOf } from '../core/contract/errors.ts';
import type { LoginItem } from './login-item.ts';
import type { Supervisor } from './supervisor.ts';
import type { MainWindow } from './window.ts';

interface Parts {
  window: MainWindow;
  runtime: Supervisor;
  login: LoginItem;
  quit(): Promise<void>;
}

export function desktopActions({ window, runtime, login, quit }: Parts): DesktopActions {
  async function state(): Promise<DesktopState> {
    const command = await runtime.invoke('path.status', {}).catch(() => undefined);
    return { launchAtLogin: login.state(), commandOnPath: !!command?.onPath };
  }

  return {
    state,
    quit,
    setLaunchAtLogin: (enabled) =>
      replyOf(() => {
        login.set(enabled);
        return state();
      }),
    addCommandToPath: () => replyOf(() => runtime.invoke('path.add', {})),
    async choosePath(kind, defaultPath) {
      // Without a parent the chooser can fall behind the window that waits for it.
      const parent = window.current();
      if (!parent) return null;
      if (kind === 'new-file') return (await dialog.showSaveDialog(parent, { defaultPath })).filePath || null;
      const properties = [kind === 'folder' ? ('openDirectory' as const) : ('openFile' as const)];
      return (await dialog.showOpenDialog(parent, { defaultPath, properties })).filePaths[0] ?? null;
    },
    async openLink(url) {
      // Any other scheme could start a program.
      const address = URL.parse(url);
      if (address && ['http:', 'https:'].includes(address.protocol)) await shell.openExternal(address.href);
    },
    startRuntime: runtime.start,
    closeWindow: async () => window.current()?.close(),
  };
}
