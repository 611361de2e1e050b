import type { AddCommands } from '../cli.ts';

export const addHostCommands: AddCommands = () => {};
