import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, BrowserWindow, nativeTheme, type Rectangle, screen } from 'electron';
import { readTextIfPresent } from '../core/base/system/home.ts';
import { type Machine, programPath } from '../core/base/system/machine.ts';
import type { Push, Route } from '../core/contract/bridge.ts';
import { hrefOf } from '../core/contract/routes.ts';
import { APP_ORIGIN, CHANNELS } from './channels.ts';
import { iconPath } from './icon-files.ts';

export interface MainWindow {
  current(): BrowserWindow | undefined;
  show(route?: Route): void;
  push(push: Push): void;
}

const address = (route?: Route) => `${APP_ORIGIN}/${route ? hrefOf(route.page, route.id) : ''}`;

/** Nothing when the saved place is on a display that has since been unplugged. */
function savedBounds(file: string): Partial<Rectangle> {
  try {
    const { x, y, width, height } = JSON.parse(readTextIfPresent(file) ?? '');
    const area = screen.getDisplayMatching({ x, y, width, height }).workArea;
    const visible = x + width > area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
    return visible ? { x, y, width, height } : {};
  } catch {
    return {};
  }
}

/** Closing the window destroys it, which frees its renderer; the next `show` makes a new one. */
export function createMainWindow(machine: Machine): MainWindow {
  const boundsFile = join(app.getPath('userData'), 'window.json');
  let window: BrowserWindow | undefined;

  function open(route?: Route): BrowserWindow {
    const opened = new BrowserWindow({
      title: 'Mio',
      width: 1120,
      height: 740,
      ...savedBounds(boundsFile),
      minWidth: 760,
      minHeight: 520,
      icon: iconPath(machine, 'app.png'),
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181b' : '#ffffff',
      webPreferences: {
        preload: programPath(machine, 'preload'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    });
    opened.on('close', () => {
      try {
        writeFileSync(boundsFile, JSON.stringify(opened.getNormalBounds()));
      } catch {
        // A full disk costs the window's place, not its closing.
      }
    });
    opened.on('closed', () => {
      window = undefined;
      app.dock?.hide();
    });
    opened.webContents.on('render-process-gone', () => opened.destroy());
    void app.dock?.show();
    opened.loadURL(address(route)).catch(() => {});
    return opened;
  }

  const push = (message: Push) => window?.webContents.send(CHANNELS.push, message);

  return {
    current: () => window,
    push,
    show(route) {
      if (!window) window = open(route);
      // A page that is still loading would miss the push.
      else if (route && window.webContents.isLoading()) window.loadURL(address(route)).catch(() => {});
      else if (route) push({ type: 'navigate', route });
      if (window.isMinimized()) window.restore();
      window.show();
      app.focus({ steal: true });
    },
  };
}
