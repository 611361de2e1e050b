// The parts of a record that get a vector each. Stored vectors follow these cuts, so a change needs a migration.
import { type SpokenColumns, spokenIn } from '../../agents/turns/rows.ts';
import type { Store } from '../../base/store/store.ts';
import type { RecordType } from '../../contract/memory.ts';
import { fullText, type Passage, type PassageKind, passagesOf } from '../../contract/passages.ts';

export interface Range {
  start: number;
  end: number;
}

export interface Piece extends Range {
  text: string;
}

const PIECE_SIZE = 700;
/** Where to cut, by preference: before a heading, and after a paragraph, a line, a sentence or a word. */
const BREAKS = [/\n(?=#{1,6} )/g, /\n\s*\n/g, /\n/g, /[.!?]\s|[。！？]/g, /\s/g];
/** No cut leaves a piece with less than this share of an even one. */
const SHORTEST = 0.55;
const PASSAGE_BREAK = '\n\n';

/** The end of the break that lies nearest to `even`, or 0. */
function nearestBreak(text: string, pattern: RegExp, even: number): number {
  let nearest = 0;
  while (pattern.test(text)) {
    const place = pattern.lastIndex;
    if (place > SHORTEST * even && Math.abs(place - even) < Math.abs(nearest - even)) nearest = place;
  }
  return nearest;
}

function firstCut(text: string, remaining: number): number {
  const even = remaining / Math.ceil(remaining / PIECE_SIZE);
  for (const pattern of BREAKS) {
    const nearest = nearestBreak(text, pattern, even);
    if (nearest) return nearest;
  }
  const place = Math.floor(even);
  return /[\udc00-\udfff]/.test(text.charAt(place)) ? place - 1 : place;
}

export function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  for (let start = 0; start < text.length; ) {
    const remaining = text.length - start;
    const end =
      start + (remaining <= PIECE_SIZE ? remaining : firstCut(text.slice(start, start + PIECE_SIZE), remaining));
    pieces.push({ start, end, text: text.slice(start, end) });
    start = end;
  }
  return pieces;
}

export interface Speech {
  text: string;
  passages: (Range & Pick<Passage, 'kind' | 'refused'>)[];
}

/** All that was said in a turn as one text, so that a short prompt and its answer share a piece. */
export function speechOf(turn: SpokenColumns): Speech {
  const speech: Speech = { text: '', passages: [] };
  for (const passage of passagesOf(spokenIn(turn))) {
    const start = speech.text.length;
    speech.text += fullText(passage) + PASSAGE_BREAK;
    speech.passages.push({ ...passage, start, end: speech.text.length });
  }
  return speech;
}

/** What kind of passage a piece mostly is. One with any of the turn's answer counts as that. */
function kindOf({ passages }: Speech, piece: Range): PassageKind | undefined {
  const last = passages.findLast(({ start, kind }) => start < piece.end && kind !== 'title');
  const middle = (piece.start + piece.end) / 2;
  return last?.kind === 'answer' ? 'answer' : passages.find(({ end }) => end > middle)?.kind;
}

export interface RecordPiece {
  text: string;
  kind?: PassageKind | undefined;
}

const PIECES: Record<RecordType, (store: Store, seq: number) => RecordPiece[]> = {
  turn(store, seq) {
    const turn = store.get<SpokenColumns>('SELECT prompt, answer, passages, host_title FROM turns WHERE seq = ?', seq);
    const speech = turn && speechOf(turn);
    return speech ? piecesOf(speech.text).map((piece) => ({ text: piece.text, kind: kindOf(speech, piece) })) : [];
  },
  note(store, seq) {
    const note = store.get<{ content: string; cues: string }>('SELECT content, cues FROM notes WHERE seq = ?', seq);
    return note ? [...piecesOf(note.content), ...piecesOf(JSON.parse(note.cues).join('. '))] : [];
  },
  fix(store, seq) {
    const fix = store.get<{ command: string; error: string }>('SELECT command, error FROM fixes WHERE seq = ?', seq);
    return fix ? piecesOf(`${fix.error}\n${fix.command}`).slice(0, 1) : [];
  },
};

/** In the order of the record's vectors. */
export function recordPieces(store: Store, type: RecordType, seq: number): RecordPiece[] {
  return PIECES[type](store, seq);
}
