import { Menu, type MenuItemConstructorOptions, Tray } from 'electron';
import type { Machine } from '../core/base/system/machine.ts';
import { iconPath, type TrayState, trayIconName } from './icon-files.ts';
import type { TrayAction, TrayItem, TrayView } from './tray-model.ts';

/** Returns the function that draws a view. */
export function createTray(machine: Machine, act: (action: TrayAction) => void): (view: TrayView) => void {
  const icon = (state: TrayState) => iconPath(machine, trayIconName(machine.platform, state));
  const tray = new Tray(icon('idle'));
  let drawn: TrayView | undefined;
  // On macOS a click opens the menu.
  if (machine.platform !== 'darwin') tray.on('click', () => act({ type: 'open' }));

  function menuItem({ label, action, checked, items }: TrayItem): MenuItemConstructorOptions {
    // A single ampersand would mark a shortcut key.
    const text = label.replaceAll('&', '&&');
    if (items) return { label: text, submenu: items.map(menuItem) };
    const box = checked === undefined ? {} : ({ type: 'checkbox', checked } as const);
    function click(): void {
      // A box ticks itself, so even the same view must be drawn again should its action fail.
      if (checked !== undefined) drawn = undefined;
      if (action) act(action);
    }
    return { label: text, ...box, enabled: action !== undefined, click };
  }

  return (view) => {
    // Setting the menu again closes it under the user's pointer on Linux.
    if (JSON.stringify(view) === JSON.stringify(drawn)) return;
    if (view.state !== drawn?.state) tray.setImage(icon(view.state));
    drawn = view;
    tray.setToolTip(`Mio: ${view.status}`);
    const separated = view.sections.flatMap((section) => [{ type: 'separator' as const }, ...section.map(menuItem)]);
    tray.setContextMenu(Menu.buildFromTemplate(separated.slice(1)));
  };
}
