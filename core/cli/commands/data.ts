import type { AddCommands } from '../cli.ts';

export const addDataCommands: AddCommands = () => {};
