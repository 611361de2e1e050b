import type { Command } from 'commander';
import type { Dispatch } from '../../base/operations/request.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Caller } from '../../contract/caller.ts';
import type { Scope } from '../../contract/operation.ts';
import type { Invoke } from '../../contract/operations.ts';
import type { Terminal } from './terminal.ts';

/** What a command works with. */
export interface Cli {
  mio: Mio;
  caller: Caller;
  terminal: Terminal;
  /** Aborted by Ctrl-C. Reading it makes the command answerable for ending by itself; a second Ctrl-C still ends it. */
  readonly interrupted: AbortSignal;
  /** Calls an operation as this caller, showing its progress on a terminal. */
  invoke: Invoke;
  dispatch: Dispatch;
  json(): boolean;
  /** `--project` and `--all`, ready to spread into an operation's input. */
  scope(): Scope;
  /** Prints the command's one result: as JSON with `--json`, else as `describe` puts it. */
  print<Result extends object>(result: Result, describe: (result: Result) => string): void;
}

export type AddCommands = (program: Command, cli: Cli) => void;
