import { z } from 'zod';
import type { Sentence } from './message.ts';
import { DOORS, idField, noInput, operation, scopeFields, USER_DOORS } from './operation.ts';

export type CommandDecision = 'pending' | 'allowed' | 'approved' | 'rejected' | 'refused' | 'expired';

/** The purpose of a request to watch a file, whose `command` is the file's path. */
export const READ_PURPOSE = 'read';

/** One request to run a command: an entry of the audit log, and while `pending` a question to the user. */
export interface CommandRequest {
  id: string;
  command: string;
  cwd: string;
  /** What the command is for: `job`, `restart`, `check` and the like. */
  purpose: string;
  /** The caller's door, or `runtime` for a restart after a failure. */
  door: string;
  host: string | null;
  sessionId: string | null;
  projectId: string | null;
  /** `approved` and `rejected` are the user's answers; `allowed` and `refused` follow from the settings. */
  decision: CommandDecision;
  reason: Sentence | null;
  requestedAt: string;
  decidedAt: string | null;
}

export const approvalOperations = {
  'approvals.list': operation<{ approvals: CommandRequest[] }>()({
    summary: "List the commands that wait for the user's approval, oldest first.",
    effect: 'read',
    doors: USER_DOORS,
    input: noInput,
  }),
  'approvals.answer': operation<CommandRequest>()({
    summary:
      "Approve or reject a command, or the reading of a file. Approving works only in Mio's window and at a terminal.",
    effect: 'command',
    doors: USER_DOORS,
    input: () => z.strictObject({ id: idField(), approve: z.boolean() }),
  }),
  'approvals.attend': operation<object>()({
    summary: 'Say that someone can answer approvals, for as long as this call stays open. It ends only when cancelled.',
    effect: 'read',
    doors: USER_DOORS,
    inRuntime: true,
    input: noInput,
  }),
  'approvals.request': operation<CommandRequest>()({
    summary: 'Ask the user about a command, and wait a while for the answer.',
    effect: 'write',
    doors: DOORS,
    inRuntime: true,
    input: () =>
      z.strictObject({
        command: z.string(),
        shown: z.string().optional(),
        logged: z.string().optional(),
        cwd: z.string(),
        purpose: z.string().max(100),
      }),
  }),
  'audit.list': operation<{ entries: CommandRequest[] }>()({
    summary: 'List the commands that were run or refused through Mio, newest first.',
    effect: 'read',
    doors: USER_DOORS,
    input: () =>
      z.strictObject({
        ...scopeFields(),
        id: idField().optional(),
        limit: z.number().int().min(1).max(10_000).default(100),
      }),
  }),
};
