import type { AddCommands } from '../cli.ts';

export const addWakeCommands: AddCommands = () => {};
