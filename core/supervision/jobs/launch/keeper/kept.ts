import type { ScreenUpdate, TerminalSize } from '../../../../contract/terminals.ts';

/** A command that a keeper runs, on pipes or in a terminal. */
export interface Kept {
  pause(): void;
  resume(): void;
  type(keys: string): void;
  resize?(size: TerminalSize): void;
  view?(since: number | undefined, waitSeconds: number): Promise<ScreenUpdate>;
}

export interface KeptEvents {
  started(pid: number): void;
  output(chunk: Buffer): void;
  /** `outcome` is the line for the exit file. */
  ended(outcome: string): void;
  /** No more output can come. */
  closed(): void;
}

/** As a shell has it. */
export const NOT_STARTED = 'exit 127';
