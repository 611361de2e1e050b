import type { Machine } from '../../../base/system/machine.ts';
import { processTable, runTool } from '../../processes/table.ts';
import type { ProcessControl } from './control.ts';
import { posixControl } from './posix.ts';
import { windowsControl } from './windows.ts';

export function processControl(machine: Machine): ProcessControl {
  return machine.platform === 'win32'
    ? windowsControl(machine, runTool)
    : posixControl(machine, processTable(machine.platform));
}
