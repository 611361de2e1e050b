import type { TurnRecorder } from '../turns/recorder.ts';

// Hosts add harmless kinds of records all the time, so a reader warns only of a word that decides something: a status,
// or the type of what has the shape of a message, a call or a result.

export function warnOfWord(turns: TurnRecorder, field: string, word: unknown): void {
  const shown = typeof word === 'string' && /^[\w.-]{1,40}$/.test(word) ? ` "${word}"` : '';
  turns.warning = `Its format has changed: this version of Mio does not know the ${field}${shown}, so turns may be incomplete.`;
}

/** An absent word passes, since older versions leave many out. */
export function expectWord(turns: TurnRecorder, field: string, word: unknown, known: RegExp): void {
  if (word && !(typeof word === 'string' && known.test(word))) warnOfWord(turns, field, word);
}
