import { z } from 'zod';
import { DOORS } from './operation.ts';

export const callerSchema = () =>
  z.object({
    door: z.enum(DOORS),
    /** Null for the window and the dashboard, which belong to no project. */
    cwd: z.string().nullable(),
    /** For commands and for finding hosts. Never stored in the database. */
    env: z.record(z.string(), z.string().optional()),
    /** The calling agent's host and session, where they are known. */
    host: z.string().optional(),
    sessionId: z.string().optional(),
    /** The calling process: a sidecar lives as long as its host's session. */
    pid: z.number().optional(),
    /** The command line's sandbox. It says so itself, since its pid there can name another process outside. */
    confinement: z.string().optional(),
    /** Whether a person is at a terminal. */
    terminal: z.boolean().optional(),
  });

/** Who asks for an operation. A door fills it in; it is never part of the input. */
export type Caller = z.output<ReturnType<typeof callerSchema>> & {
  /** Stamps the news that the answer carries. The door ends it once the answer is out, so it stays in that process. */
  telling?: string | undefined;
};
