import { type IpcMainInvokeEvent, ipcMain } from 'electron';
import type { DesktopActions } from '../core/contract/bridge.ts';
import { MioError, replyOf } from '../core/contract/errors.ts';
import { say } from '../core/contract/message.ts';
import { CHANNELS, isTrustedSender } from './channels.ts';
import type { Supervisor } from './supervisor.ts';
import type { MainWindow } from './window.ts';

const text = (value: unknown) => (typeof value === 'string' ? value : undefined);

/** The only file that touches `ipcMain`. The runtime validates operations' input. */
export function serveIpc(window: MainWindow, runtime: Supervisor, desktop: DesktopActions): void {
  const actions: Record<keyof DesktopActions | 'health', (...values: unknown[]) => unknown> = {
    health: runtime.health,
    state: desktop.state,
    setLaunchAtLogin: (enabled) => desktop.setLaunchAtLogin(enabled === true),
    addCommandToPath: desktop.addCommandToPath,
    choosePath: (kind, name) =>
      desktop.choosePath(kind === 'folder' || kind === 'new-file' ? kind : 'file', text(name)),
    openLink: (url) => desktop.openLink(String(url)),
    startRuntime: desktop.startRuntime,
    closeWindow: desktop.closeWindow,
    quit: desktop.quit,
  };

  function handle(channel: string, answer: (name: string, input: unknown) => unknown): void {
    ipcMain.handle(channel, (event: IpcMainInvokeEvent, name: unknown, input: unknown) => {
      if (!isTrustedSender(event, window.current()?.webContents)) throw new MioError('denied', say('Unknown sender.'));
      return answer(String(name), input);
    });
  }

  handle(CHANNELS.call, (operation, input) => replyOf(() => runtime.call(operation, input)));
  handle(CHANNELS.desktop, (name, values) => {
    if (!Object.hasOwn(actions, name) || !Array.isArray(values))
      throw new MioError('not_found', say('No action {name}.', { name }));
    return actions[name as keyof typeof actions](...values);
  });
}
