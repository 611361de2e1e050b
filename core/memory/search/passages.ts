// What is shown of a turn: the parts that answer, each led by what it is.
import type { SpokenColumns } from '../../agents/turns/rows.ts';
import { oneLine } from '../../base/system/text.ts';
import { type Piece, piecesOf, type Range, type Speech, speechOf } from '../meaning/pieces.ts';
import { excerpt, type Matcher } from './excerpt.ts';

export interface Quoting {
  match: Matcher;
  /** How well each piece answers. Without it, the pieces with the most words of the query are shown. */
  scores?: number[] | undefined;
  /** In characters. */
  size: number;
  /** Leaves the prompt out. */
  findingsOnly?: boolean;
  /** Applied to each text before it is cut. */
  shorten(text: string): string;
}

export interface Quote extends Pick<Speech['passages'][number], 'kind' | 'refused'> {
  text: string;
}

/** A shorter scrap says nothing. */
const SHORTEST_QUOTE = 80;
/** What is kept free for the words that lead each quote. */
const LEAD_SIZE = 8;
/** The answer is where an agent says what it found. */
const ANSWER_FACTOR = 1.2;

/** Beside a much better piece, a weak one is not worth reading. */
const RUNNER_UP_SHARE = 0.3;

/** Markdown's headings, fences, rules and table lines, which mean nothing once a text is on one line. */
const DECORATION = /^(?:#{2,6} |```\w*$|[-|:=─ ]{3,}$)/gm;

const overlap = (left: Range, right: Range) => Math.min(left.end, right.end) - Math.max(left.start, right.start);

function bestFirst({ text, passages }: Speech, { scores, match }: Quoting): Piece[] {
  const answer = passages.findLast(({ kind }) => kind === 'answer');
  const worth = (piece: Piece, at: number) => {
    const score = scores?.[at] ?? new Set(match(piece.text).map(({ term }) => term)).size;
    return (score + Number.EPSILON) * (answer && overlap(piece, answer) > 0 ? ANSWER_FACTOR : 1);
  };
  const pieces = piecesOf(text).map((piece, at) => ({ ...piece, worth: worth(piece, at) }));
  const conclusion = pieces.find((piece) => answer && overlap(piece, answer) > 0);
  pieces.sort((left, right) => right.worth - left.worth);
  const telling = pieces.filter((piece) => piece.worth >= RUNNER_UP_SHARE * (pieces[0]?.worth ?? 0));
  // Where only the question matches, what came of it is wanted.
  const isAnswered = telling.some((piece) => answer && overlap(piece, answer) > 0);
  return conclusion && !isAnswered ? [...telling, conclusion] : telling;
}

/** The best pieces that fit, in the order in which they were said. */
export function quotesOf(turn: SpokenColumns, quoting: Quoting): Quote[] {
  const speech = speechOf(turn);
  const chosen: (Range & { passage: Speech['passages'][number]; text: string })[] = [];
  const quotable = speech.passages.filter(({ kind, start, end }) => {
    if (kind !== 'title') return !(quoting.findingsOnly && kind === 'prompt');
    // A title tells nothing new, unless it is why the turn was found.
    return !quoting.findingsOnly && quoting.match(speech.text.slice(start, end)).length > 0;
  });
  let room = quoting.size;
  for (const piece of bestFirst(speech, quoting)) {
    for (const passage of quotable.filter((passage) => overlap(piece, passage) > 0)) {
      if (room < SHORTEST_QUOTE) break;
      const [start, end] = [Math.max(piece.start, passage.start), Math.min(piece.end, passage.end)];
      const text = excerpt(
        quoting.shorten(speech.text.slice(start, end).replace(DECORATION, '')),
        quoting.match,
        room - LEAD_SIZE,
      );
      if (text) chosen.push({ start, end, passage, text });
      room -= text.length + LEAD_SIZE;
    }
  }
  chosen.sort((left, right) => left.start - right.start);
  return [...Map.groupBy(chosen, ({ passage }) => passage)].map(([passage, parts]) => {
    const joined = parts.map(({ start, text }, at) => {
      const follows = start === (parts[at - 1]?.end ?? passage.start);
      return follows || text.startsWith('…') ? text : `…${text}`;
    });
    return { ...passage, text: oneLine(joined.join(' ')) };
  });
}

export const labelled = ({ kind, refused, text }: Quote) => `${kind}${refused ? ', not approved' : ''}: ${text}`;
