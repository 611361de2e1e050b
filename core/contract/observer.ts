import { z } from 'zod';
import { hostField } from './host-field.ts';
import type { HostName, SourceName } from './host-names.ts';
import type { Sentence } from './message.ts';
import { DOORS, noInput, operation, USER_DOORS } from './operation.ts';

export interface TranscriptWarning {
  /** The transcript or database. */
  path: string;
  message: Sentence;
}

/** What one pass over the transcripts found to be new. */
export interface ObserveResult {
  /** Transcripts and databases. */
  files: number;
  /** Lines and database rows. */
  lines: number;
  /** Turns that have ended. */
  outcomes: number;
  /** Turns stored or updated, ended or not. */
  turns: number;
  /** Nothing is read while Mio is paused. */
  paused: boolean;
  warnings: (TranscriptWarning & { host: SourceName })[];
}

export interface ObserverState {
  /** Whether a runtime is following transcripts. */
  running: boolean;
  /** The runtime's, whether it observes or not. */
  pid: number | null;
}

/** `done` and `total` count bytes. */
export interface BackfillProgress {
  done: number;
  total: number;
}

export interface ObservedHost {
  host: HostName;
  /** Whether the user has asked for it to be read. */
  chosen: boolean;
  excluded: boolean;
  transcripts: number;
  turns: number;
  lastTurnAt: string | null;
  warnings: TranscriptWarning[];
}

export interface ObserverStatus extends ObserverState {
  paused: boolean;
  /** Nothing is read until the user has chosen. */
  waiting: boolean;
  /** Set while the runtime reads history. Changes are announced under the topic `observer`. */
  progress: BackfillProgress | null;
  hosts: ObservedHost[];
}

export const observerOperations = {
  'observer.once': operation<ObserveResult>()({
    summary: "Read every detected host's transcripts to their end.",
    effect: 'write',
    doors: USER_DOORS,
    input: () =>
      z.strictObject({
        host: hostField().optional().describe('Only this host.'),
        rescan: z.boolean().optional().describe('Also read again what has been read before.'),
      }),
  }),
  'observer.start': operation<ObserverState & { started: boolean }>()({
    summary: 'Follow transcripts in the background, starting the runtime if need be.',
    effect: 'write',
    doors: USER_DOORS,
    input: noInput,
  }),
  'observer.stop': operation<ObserverState & { stopped: boolean }>()({
    summary: 'Stop following transcripts. Jobs and watches go on.',
    effect: 'write',
    doors: USER_DOORS,
    input: noInput,
  }),
  'observer.status': operation<ObserverStatus>()({
    summary: 'Say what is being observed. Never starts the runtime.',
    effect: 'read',
    doors: DOORS,
    input: noInput,
  }),
  'observer.progress': operation<{ progress: BackfillProgress | null }>()({
    summary: 'Say how far the runtime has come in reading history.',
    effect: 'read',
    doors: DOORS,
    inRuntime: true,
    input: noInput,
  }),
};
