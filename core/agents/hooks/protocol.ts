import type { Env } from '../../base/system/machine.ts';
import type { Origin } from '../../contract/turns.ts';

/** One entry that an install writes into a host's config. Hosts tie the user's trust to these, so they never change. */
export interface HookEvent {
  name: string;
  /** A regular expression over tool names, or over notification types. */
  matcher?: string;
  timeoutSeconds: number;
  /** Claude Code runs such a hook in the background, and starts a turn when it exits with code 2. */
  asyncRewake?: true;
  /** Qwen Code runs such a hook in the background, and ignores what it prints. */
  async?: true;
  /** Added after `hook HOST`. */
  args?: string[];
}

/** The hook gives up after a second by itself. This leaves room for starting it on a busy machine. */
export const HOOK_TIMEOUT_SECONDS = 10;

export type TurnEnding = 'success' | 'failure' | 'aborted';

/** What a hook's call says has happened, in terms that are the same for every host. */
export type Moment =
  | { type: 'start'; cause?: string | undefined }
  | { type: 'prompt'; prompt: string }
  | { type: 'mio-call' }
  /** A shell command is about to run. */
  | { type: 'command'; command: string }
  /** `command` is for a host that may not have announced it. `failure` is what a failed command printed. */
  | { type: 'tool'; read?: string[]; edited?: string[]; command?: string | undefined; failure?: string | undefined }
  | { type: 'waiting' }
  /** The agent has stopped, and a later call will say how. */
  | { type: 'stopping' }
  /** After an `isFinal` stop no hook can continue the turn. */
  | { type: 'stop'; ending: TurnEnding; isFinal?: true }
  | { type: 'end' };

export interface HookCall {
  sessionId: string;
  cwd: string | undefined;
  moment: Moment;
  /** Whether the host passes on what the hook prints at this moment. With `perhaps` it is told nothing that is told only once. */
  heard: boolean | 'perhaps';
  /** Undefined where this call does not show the mode. */
  planning?: boolean | undefined;
  /** A sub-agent shares its parent's session id, but must not take its messages. */
  subagent?: boolean;
  /** True when nobody is there to be woken or notified; undefined where this call does not tell. */
  headless?: boolean | undefined;
  /** The host's process, where the call names it. */
  hostPid?: number | undefined;
}

export type Payload = Record<string, unknown>;

/** The host's process, as far as the system shows it. */
export interface HostRun {
  words: string[];
  hasTerminal: boolean;
}

/** Resolves to whether the host has said that it took the wake. */
export type SendWake = (env: Env, wake: { id: string; sessionId: string; text: string }) => Promise<boolean>;

/** For a host with a hook that waits for a wake. Any other kind of run would not end until that hook had. */
export interface Waiting {
  /** The variable that gives a hook the host's process id. */
  pidVariable?: string;
  /** Where further prompts will come from. Undefined without evidence that any will. */
  promptSource(env: Env, run: HostRun): 'terminal' | 'stream' | undefined;
  /** With this the hook waits on after a wake. Without it, the hook gives one wake by ending. */
  send?: SendWake;
}

/** How one host talks to `mio hook`. */
export interface HookProtocol {
  /** Who sent a prompt, for a host that passes its own notices, such as of a finished task, as prompts. */
  senderOf?(prompt: string): Origin | undefined;
  /** Empty for a host that has a plugin instead. */
  events: readonly HookEvent[];
  /** Matches the command line of a run that ends with its turn, where the payload does not tell. */
  headlessCommand?: RegExp;
  waiting?: Waiting;
  /** The variables that `read` looks at. When the runtime answers a hook, it is given no others. */
  variables?: readonly string[];
  /** Undefined for a call that is of no use to Mio. */
  read(payload: Payload, env: Env): HookCall | undefined;
  /** What to print so that `context`, which may be empty, reaches the model. */
  answer(context: string, payload: Payload): object | undefined;
  /** What to print at the end of a turn to start another, for a host that cannot be woken later. */
  continueWith?(text: string): object;
}
