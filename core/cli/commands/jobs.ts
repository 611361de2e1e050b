import type { AddCommands } from '../cli.ts';

export const addJobCommands: AddCommands = () => {};
