import type { HostHome } from './home.ts';

/** How a person opens a host in a terminal. */
export interface TerminalUse {
  /** Where it is not the host's `command`. */
  program?: string;
  /** The arguments that reopen a session, when run in its folder. */
  resume(sessionId: string): string[];
  /** The arguments that open a new session with a first prompt, and leave it open, if it has any. */
  begin?(prompt: string): string[];
  /** The variables that make it use one of its homes. */
  variablesFor?(home: HostHome): Record<string, string>;
  /** What the path of a session's transcript holds, where that is not the whole id. */
  inTranscriptPath?(sessionId: string): string;
}
