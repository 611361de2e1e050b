import type { AddCommands } from '../cli.ts';

export const addWatchCommands: AddCommands = () => {};
