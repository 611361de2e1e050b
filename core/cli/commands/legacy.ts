import type { AddCommands } from '../cli.ts';

export const addLegacyCommands: AddCommands = () => {};
