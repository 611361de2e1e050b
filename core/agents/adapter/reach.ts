import type { WakeRoute } from '../../contract/wakes.ts';
import type { HostHome } from './home.ts';

export interface Wake {
  sessionId: string;
  text: string;
  homes: HostHome[];
  platform: NodeJS.Platform;
}

/** How to run the host's own command so that it hands a wake to a session. */
export type WakeCommand = (wake: Wake) => { args: string[]; env: Record<string, string | undefined> };

export interface Queue {
  /** The command as the user knows it. */
  name: string;
  load(): Promise<WakeCommand>;
}

/** How Mio gets through to a host's live sessions. */
export type Reach = ({ route: Exclude<WakeRoute, 'queue'> } | { route: 'queue'; queue: Queue }) & {
  /** Whether a hook can follow a finished turn with another, which is enough for a goal. */
  continues?: true;
  /** How long a silent session counts as open. Short where the host outlives its sessions without saying so. */
  silenceHours: number;
  /** Whether one process serves several sessions, so that its being alive says little about each. */
  shared?: true;
  /** For a host whose hooks can add to only one of the two. */
  hearsOnly?: 'prompt' | 'tool result';
};
