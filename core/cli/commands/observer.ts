import type { AddCommands } from '../cli.ts';

export const addObserverCommands: AddCommands = () => {};
