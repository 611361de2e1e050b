// What is searchable in each type of record.
import { stripVTControlCharacters } from 'node:util';
import { fullText, isAsking, type Passage, passagesOf, type Spoken } from '../../contract/passages.ts';
import type { TurnStep } from '../../contract/turns.ts';
import { termsOf } from './terms.ts';

/** The head of a command says what it does; the rest is mostly a script or a file's content. */
const COMMAND_HEAD = 300;
/** More repeats barely move a score, and would make a pasted log as large in the index as in the record. */
const MAX_REPEATS = 6;

/** The terms of these texts, each followed by a space. */
export function storedTerms(texts: string[]): string {
  const seen = new Map<string, number>();
  const kept = termsOf(texts.join('\n')).filter((term) => {
    const count = seen.get(term) ?? 0;
    if (count < MAX_REPEATS) seen.set(term, count + 1);
    return count < MAX_REPEATS;
  });
  return [...kept, ''].join(' ');
}

export function noteTerms(note: { content: string; tags: string; paths: string }): string {
  return storedTerms([stripVTControlCharacters(note.content), ...JSON.parse(note.tags), ...JSON.parse(note.paths)]);
}

export function stepLines(steps: TurnStep[]): string[] {
  const lines = steps.flatMap((step) => {
    if (step.type === 'edit') return [step.path];
    return [step.type === 'command' ? step.command.slice(0, COMMAND_HEAD) : step.tool, step.error ?? ''];
  });
  return [...new Set(lines)].filter(Boolean);
}

export interface SaidTerms {
  /** Of what the turn is about: all that was asked, its answers and its title. */
  own: string;
  /** Of what was found along the way, which touches on much else. */
  asides: string;
}

const isAside = (passage: Passage) => !isAsking(passage) && passage.kind !== 'answer' && passage.kind !== 'title';

export function saidTerms(turn: Spoken): SaidTerms {
  const passages = passagesOf(turn);
  // A plan that opens a session is its task.
  const asides = passages.filter((passage) => isAside(passage) && !turn.prompt.startsWith(passage.text.slice(0, 200)));
  return {
    own: storedTerms(passages.filter((passage) => !asides.includes(passage)).map(fullText)),
    asides: storedTerms(asides.map(fullText)),
  };
}
