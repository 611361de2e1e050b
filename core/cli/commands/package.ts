import type { AddCommands } from '../cli.ts';

export const addPackageCommands: AddCommands = () => {};
