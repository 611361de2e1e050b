import { execFile } from 'node:child_process';
import type { Machine } from '../core/base/system/machine.ts';

/**
 * Whether a tray icon can be seen. Electron cannot tell, and stock GNOME shows none. Other Linux desktops have a
 * tray of one kind or another; on GNOME an extension brings one by owning this name.
 */
export function hasTrayHost({ platform, env }: Machine): Promise<boolean> {
  if (platform !== 'linux' || !/gnome|pantheon/i.test(env.XDG_CURRENT_DESKTOP ?? '')) return Promise.resolve(true);
  const question = [
    '--session',
    '--print-reply',
    '--dest=org.freedesktop.DBus',
    '/org/freedesktop/DBus',
    'org.freedesktop.DBus.NameHasOwner',
    'string:org.kde.StatusNotifierWatcher',
  ];
  return new Promise((resolve) => {
    execFile('dbus-send', question, { env, timeout: 3000 }, (_, answer) => resolve(answer.includes('boolean true')));
  });
}
