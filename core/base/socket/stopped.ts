import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Machine } from '../system/machine.ts';

const marker = (machine: Machine) => join(machine.mioHome, 'run', 'stopped');

/** Whether the user stopped the runtime, which neither the app nor a session must undo. The next start clears it. */
export const wasStoppedOnPurpose = (machine: Machine): boolean => existsSync(marker(machine));

export const markStoppedOnPurpose = (machine: Machine): void => writeFileSync(marker(machine), '');

export const clearStoppedMark = (machine: Machine): void => rmSync(marker(machine), { force: true });
