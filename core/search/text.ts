// What is searchable in each type of record.
import { stripVTControlCharacters } from 'node:util';
import type { TurnStep } from '../contract/turns.ts';

/** The head of a command says what it does; the rest is mostly a script or a file's content. */
const COMMAND_HEAD = 300;

export function noteText(note: { content: string; tags: string; paths: string }): string {
  return [stripVTControlCharacters(note.content), ...JSON.parse(note.tags), ...JSON.parse(note.paths)].join('\n');
}

export function stepLines(steps: TurnStep[]): string[] {
  const lines = steps.flatMap((step) => {
    if (step.type === 'edit') return [step.path];
    return [step.type === 'command' ? step.command.slice(0, COMMAND_HEAD) : step.tool, step.error ?? ''];
  });
  return [...new Set(lines)].filter(Boolean);
}

export function turnText(turn: { prompt: string; answer: string }, steps: TurnStep[]): string {
  return [turn.prompt, turn.answer, ...stepLines(steps)].join('\n');
}
