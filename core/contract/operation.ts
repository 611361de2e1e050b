import { z } from 'zod';

/** `window` is Electron's IPC, and `dashboard` the same pages over HTTP. */
export const DOORS = ['cli', 'mcp', 'window', 'dashboard'] as const;
export type Door = (typeof DOORS)[number];

/** For what an agent may not do over MCP. */
export const USER_DOORS: readonly Door[] = ['cli', 'window', 'dashboard'];

/** `command` marks whatever can run a command of the caller's choice, so that hosts ask first. */
export type Effect = 'read' | 'write' | 'command';

export interface OperationSpec<Schema extends z.ZodType = z.ZodType, InRuntime extends boolean = boolean> {
  summary: string;
  effect: Effect;
  doors: readonly Door[];
  /** Set for work that only the runtime can do. Other doors forward it there, starting the runtime if need be. */
  inRuntime?: InRuntime;
  /** Set for what must find the store as it is, or answer at once: nothing is imported ahead of it. */
  storeAsFound?: 'always' | 'inDryRun';
  /** An input that takes a time to come, as people type one. `end` is what a whole day stands for. */
  moment?: { field: string; end: 'from' | 'to' };
  /** A function, so that a process builds only the schemas it uses. */
  input: () => Schema;
}

export interface Operation<Schema extends z.ZodType = z.ZodType, Result = unknown, InRuntime extends boolean = boolean>
  extends OperationSpec<Schema, InRuntime> {
  /** Never set: it carries the result's type. */
  result?: Result;
}

export function operation<Result>(): <Schema extends z.ZodType, InRuntime extends boolean = false>(
  spec: OperationSpec<Schema, InRuntime>,
) => Operation<Schema, Result, InRuntime> {
  return (spec) => spec;
}

export const noInput = () => z.strictObject({});

export const idField = () => z.string().min(1).max(200);

export const projectField = () =>
  z.string().min(1).max(4096).optional().describe('Folder, name or id. Default: the current project.');

/** Without either field, an operation acts on the project of the caller's folder; a caller with no folder sees all. */
export const scopeFields = () => ({
  project: projectField(),
  all: z.boolean().optional().describe('Every project.'),
});

export interface Scope {
  project?: string | undefined;
  all?: boolean | undefined;
}
