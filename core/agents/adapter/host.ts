import type { Env } from '../../base/system/machine.ts';
import type { HookProtocol, Payload } from '../hooks/protocol.ts';
import type { BareRun } from './bare-run.ts';
import type { HostHome, Surroundings } from './home.ts';
import type { HostMemories } from './memories.ts';
import type { Reach } from './reach.ts';
import type { Setup } from './setup.ts';
import type { TerminalUse } from './terminal.ts';
import type { HostTranscripts } from './transcripts.ts';
import type { WriteBackTarget } from './write-back.ts';

/** How a call is known to come from a host. The strings name variables in the environment of its commands. */
export interface Signs {
  /** Matches the name by which it introduces itself to an MCP server. */
  client: RegExp;
  marker?: string;
  session?: string;
  /** In a sub-agent, the session that started it. */
  rootSession?: string;
  /** `session` is set when the host starts. So its MCP servers have it too, and it can outlast its session. */
  sessionSetOnce?: true;
  /** Set inside its sandbox. */
  sandbox?: string;
  /** The session that an MCP call's `_meta` names. */
  sessionOfCall?(meta: Payload): string | undefined;
  /** The folders that the calling session works in. */
  workspacesOfCall?(meta: Payload, env: Env): string[];
}

/** All that Mio knows about one host. Every process loads this much, so the heavy parts are loaded on demand. */
export interface Host {
  label: string;
  /** One or two letters that stand beside its label in the window. */
  mark: string;
  /** Other words for it on a command line. */
  aliases?: string[];
  /** Its place in lists. Of two hosts whose signs a shell carries, the first is assumed. */
  rank: number;
  /** Its command's name on the PATH, if it has one. */
  command: string | null;
  /** Whether Mio has been run against the real program. */
  tried: boolean;
  /** Where its files are or would be. The first is where an install goes when none exists yet. */
  homes(surroundings: Surroundings): HostHome[];
  signs: Signs;
  reach: Reach;
  writeBack: WriteBackTarget;
  /** Null for an app that has only a window. */
  terminal: TerminalUse | null;
  memories?: HostMemories;
  /** Missing for a host that cannot be run headless without its tools. */
  loadBareRun?(): Promise<BareRun>;
  loadHook(): Promise<HookProtocol>;
  loadSetup(): Promise<Setup>;
  loadTranscripts(): Promise<HostTranscripts>;
}
