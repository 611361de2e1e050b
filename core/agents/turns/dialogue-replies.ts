import type { Passage } from '../../contract/passages.ts';
import { type Fields, fields, items, parseFields, text } from './fields.ts';

/** What hosts write for the user who gave no answer. */
const NO_ANSWER = /^(?:Unanswered$|None of the above$|The user did not provide a response|\[user did not respond)/;
/** Codex lists what was typed among the options that were chosen. */
const NOTE = 'user_note: ';

function wordsOf(answer: unknown): string[] {
  if (Array.isArray(answer)) return answer.flatMap(wordsOf);
  if (typeof answer === 'string') return NO_ANSWER.test(answer) ? [] : [answer];
  const given = fields(answer);
  const inner = given.answers ?? given.answer ?? given.user_response ?? given.label;
  return inner === undefined ? [] : wordsOf(inner);
}

function labelsOf({ options, choices }: Fields): string[] {
  return [options ?? choices].flat().map((option) => text(option) || text(fields(option).label));
}

/** From a sentence of `"question"="answer"` pairs, or from lines of `question → answer`. */
function writtenAnswers(output: string): Fields {
  const pairs = output
    .replace(/\. You can now continue[^"]*$/, '')
    .matchAll(/"([^"]+)"="(.*?)"(?=, "[^"]+"="|$| user notes:)/gs);
  const lines = output.matchAll(/^ ?· (.+?) → (.+)$/gm);
  return Object.fromEntries([...pairs, ...lines].map(([, question, answer]) => [question, answer]));
}

/** Each answer under its question's text, id or place. */
function answersIn(output: string, details: Fields): [key: string, answer: unknown][] {
  for (const source of [details, fields(parseFields(output))]) {
    const several = source.answers ?? source.responses;
    if (several && typeof several === 'object') return Object.entries(several);
    if (source.answer ?? source.user_response) return [['0', source]];
  }
  return Object.entries(writtenAnswers(output));
}

/** The user's answers, from the result of a tool that asks questions. */
export function repliesIn(input: Fields, output: string, details: Fields): Passage[] {
  const questions = input.questions ? items(input.questions) : [input];
  const labels = questions.flatMap(labelsOf);
  return answersIn(output, details).flatMap(([key, answer]): Passage[] => {
    const asked = questions.find(({ id }) => id === key) ?? questions[Number(key)];
    const about = text(fields(answer).question ?? asked?.question ?? asked?.prompt) || key;
    const words = wordsOf(answer);
    const chosen = words.filter((part) => !part.startsWith(NOTE)).join(', ');
    const noted = words.find((part) => part.startsWith(NOTE))?.slice(NOTE.length);
    const picked = labels.includes(chosen) || chosen.split(', ').every((part) => labels.includes(part));
    const note = noted ?? text(fields(fields(details.annotations)[about]).notes);
    return [
      { kind: 'reply', about, text: chosen, ...(picked && { picked }) },
      { kind: 'reply', about, text: note },
    ];
  });
}
