import { say } from '../../contract/message.ts';
import type { TurnRecorder } from '../turns/recorder.ts';

// Hosts add harmless kinds of records all the time, so a reader warns only of a word that decides something: a status,
// the type of what has the shape of a message, a call or a result, or the name of a tool that ran a command or made an edit.

type Field =
  | 'block'
  | 'ending'
  | 'event'
  | 'finish reason'
  | 'item'
  | 'kind'
  | 'message type'
  | 'outcome'
  | 'part'
  | 'record'
  | 'role'
  | 'state'
  | 'status'
  | 'stop reason'
  | 'tool'
  | 'turn origin';

export function warnOfWord(turns: TurnRecorder, field: Field, word: unknown): void {
  const isShown = typeof word === 'string' && /^[\w.-]{1,40}$/.test(word);
  const what = isShown ? say('{field} "{name}"', { field: say(field), name: word }) : say(field);
  turns.warning = say(
    'Its format has changed: this version of Mio does not know the {what}, so turns may be incomplete.',
    { what },
  );
}

/** An absent word passes, since older versions leave many out. */
export function expectWord(turns: TurnRecorder, field: Field, word: unknown, known: RegExp): void {
  if (word && !(typeof word === 'string' && known.test(word))) warnOfWord(turns, field, word);
}

/** Other programs' tools, and those that run scripts or poll a process, may pass on what a shell said. */
const RELAYING_TOOL = /^(?:(?:call)?mcp|codemode$|execute(?:_code)?$|process)/i;

/** For a call of the open turn that visibly ran a command or changed a file, which Mio must have understood. */
export function expectStep(turns: TurnRecorder, callId: string): void {
  const use = turns.open?.useOf(callId);
  if (use && use.command === undefined && !use.paths?.length && !RELAYING_TOOL.test(use.name)) {
    warnOfWord(turns, 'tool', use.name);
  }
}
