import type { Machine } from '../../system/machine.ts';
import type { ProcessControl } from './control.ts';
import { posixControl } from './posix.ts';
import { processTable, runTool } from './table.ts';
import { windowsControl } from './windows.ts';

export function processControl(machine: Machine): ProcessControl {
  return machine.platform === 'win32'
    ? windowsControl(machine, runTool)
    : posixControl(machine, processTable(machine.platform));
}
