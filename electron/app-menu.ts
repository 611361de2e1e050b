import { Menu } from 'electron';
import type { Words } from './words.ts';

/** macOS needs a menu for copy and paste to work, and its Quit must ask about jobs. Elsewhere the window has none. */
export function setAppMenu(platform: NodeJS.Platform, words: Words, quit: () => void): void {
  const quitItem = { label: words.quit, accelerator: 'Cmd+Q', click: quit };
  Menu.setApplicationMenu(
    platform !== 'darwin'
      ? null
      : Menu.buildFromTemplate([
          { label: 'Mio', submenu: [{ role: 'about' }, { role: 'hide' }, { type: 'separator' }, quitItem] },
          { role: 'fileMenu' },
          { role: 'editMenu' },
          { role: 'windowMenu' },
        ]),
  );
}
