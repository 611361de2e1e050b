import { z } from 'zod';
import { hostField } from './host-field.ts';
import type { HostName } from './host-names.ts';
import { DOORS, idField, operation } from './operation.ts';

/** How to carry on with a session. Whoever asked runs the command; the operation never does. */
export interface Continuation {
  sessionId: string;
  /** The host that the command opens. */
  host: HostName;
  /** `handoff` opens a new session, which is told of the old one. */
  how: 'resume' | 'handoff';
  command: string[];
  cwd: string;
  /** The variables to set, or with null to unset, when the session lies in another of its host's folders. */
  env: Record<string, string | null>;
  /** All of that as one line, for a POSIX shell or, on Windows, PowerShell. */
  line: string;
  handoffId: string | null;
  /** Set when the session is still open, so that resuming it would have two programs write to it. */
  isOpen: boolean;
}

export const continuationOperations = {
  'sessions.continue': operation<Continuation>()({
    summary: 'Give the command that resumes a session in its own host and folder, or hand it off to another host.',
    effect: 'write',
    doors: DOORS,
    input: () =>
      z.strictObject({
        session: idField().describe("A session's id or its first characters."),
        in: hostField().optional().describe("Default: the session's own host."),
        dryRun: z.boolean().default(false).describe('Make no handoff.'),
      }),
  }),
};
