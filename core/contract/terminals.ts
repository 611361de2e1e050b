import { z } from 'zod';
import type { Job } from './jobs.ts';
import { DOORS, idField, operation } from './operation.ts';

export interface TerminalSize {
  cols: number;
  rows: number;
}

export interface ScreenUpdate {
  /** For a terminal to draw. Not redacted. */
  data: string;
  /** It draws the whole screen, and belongs on an empty one. */
  isWhole: boolean;
  /** Pass it as `since` to read on. */
  next: number;
  live: boolean;
}

/** Begins the purpose of a request to type into a job, whose `command` is the text. */
export const INPUT_PURPOSE = 'input';

const keysField = () => z.string().max(100_000);

export const terminalOperations = {
  'jobs.send': operation<Job>()({
    summary: 'Type into a running job. It counts as running a command.',
    effect: 'command',
    doors: DOORS,
    inRuntime: true,
    input: () => z.strictObject({ id: idField(), text: keysField(), enter: z.boolean().default(true) }),
  }),
  'terminals.view': operation<ScreenUpdate>()({
    summary: "Read a job's screen, or what it has drawn after `since`. Works only in Mio's window and at a terminal.",
    effect: 'read',
    doors: ['window', 'cli'],
    input: () =>
      z.strictObject({
        id: idField(),
        since: z.number().int().min(0).optional(),
        waitSeconds: z.number().min(0).max(50).default(0),
      }),
  }),
  'terminals.control': operation<object>()({
    summary: "Pass on keys and a size to a job's terminal. Works only in Mio's window and at a terminal.",
    effect: 'command',
    doors: ['window', 'cli'],
    input: () =>
      z.strictObject({
        id: idField(),
        keys: keysField().optional(),
        size: z
          .strictObject({ cols: z.number().int().min(2).max(2000), rows: z.number().int().min(1).max(1000) })
          .optional(),
      }),
  }),
};
