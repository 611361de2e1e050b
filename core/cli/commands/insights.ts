import type { AddCommands } from '../cli.ts';

export const addInsightCommands: AddCommands = () => {};
