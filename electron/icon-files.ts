import { join } from 'node:path';
import type { Machine } from '../core/base/system/machine.ts';

export type TrayState = 'idle' | 'working' | 'attention' | 'paused';

export function iconPath(machine: Machine, name: string): string {
  return join(machine.programs, '..', 'icons', name);
}

/** macOS recolours an image whose name ends in `Template`, and finds its `@2x` by itself. */
export function trayIconName(platform: NodeJS.Platform, state: TrayState): string {
  if (platform === 'darwin') return `${state}Template.png`;
  return platform === 'win32' ? `${state}.ico` : `${state}.png`;
}
