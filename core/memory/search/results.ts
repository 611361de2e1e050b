import { SELECT_TURNS, type TurnRow } from '../../agents/turns/rows.ts';
import type { Store } from '../../base/store/store.ts';
import { clip, isoTime, oneLine } from '../../base/system/text.ts';
import type { SearchResult } from '../../contract/memory.ts';
import { word } from '../../contract/message.ts';
import { editedFiles } from '../fixes/cure.ts';
import { type FixRow, IS_UNDISMISSED, SELECT_FIXES, toFix } from '../fixes/fixes.ts';
import { withoutRoots } from '../notes/fields.ts';
import { isRepositoryNote, type NoteRow, SELECT_NOTES } from '../notes/rows.ts';
import { stepLines } from '../terms/text.ts';
import { excerpt, type Matcher } from './excerpt.ts';
import { changedEdits, changedMentions, projectRoots } from './freshness.ts';
import { labelled, quotesOf } from './passages.ts';
import type { Hit } from './rank.ts';

interface Source {
  id: string;
  project: string | null;
  project_id: string | null;
  branch: string | null;
  host: string | null;
  session_id: string | null;
}

const NOTE_SIZE = 600;
const PROMPT_SIZE = 100;
/** The first results of a search are quoted at length, so that they seldom need opening. */
const FULL_RESULTS = 5;
const TURN_SIZE = { full: 1200, brief: 500 };
const STEP_SIZE = 160;

const ifAny = <Item>(items: Item[]) => (items.length > 0 ? items : undefined);

function result(hit: Hit, row: Source, content: string, details: Partial<SearchResult>): SearchResult {
  const present = Object.entries({ projectId: row.project_id, ...details }).filter(([, value]) => value);
  return {
    id: row.id,
    type: hit.type,
    content,
    project: row.project,
    branch: row.branch,
    host: row.host,
    sessionId: row.session_id,
    timestamp: isoTime(hit.time),
    score: Number(hit.score.toPrecision(4)),
    ...Object.fromEntries(present),
  };
}

export function noteResult(store: Store, note: NoteRow, match: Matcher, score = 0): SearchResult {
  const content = note.content.length <= NOTE_SIZE ? note.content : excerpt(note.content, match, NOTE_SIZE);
  return result({ type: 'note', seq: note.seq, time: note.created_at, score }, note, content, {
    kind: note.kind,
    tags: ifAny(JSON.parse(note.tags)),
    paths: ifAny(JSON.parse(note.paths)),
    repository: isRepositoryNote(note.id) || undefined,
    pinned: note.pinned && !note.superseded_by ? true : undefined,
    archived: note.archived_at === null ? undefined : true,
    supersededBy: note.superseded_by ?? undefined,
    changedFiles: ifAny(changedMentions(projectRoots(store, note.project_id), note)),
  });
}

/** What was asked, the passages that answer, and the command, error or file that matched if they do not show it. */
function turnContent(turn: TurnRow, { pieces }: Hit, match: Matcher, roots: string[], size: number): string {
  const shorten = (text: string) => withoutRoots(text, roots);
  const opening = excerpt(shorten(turn.prompt), match, PROMPT_SIZE);
  const quotes = quotesOf(turn, { match, scores: pieces, size: size - opening.length, shorten });
  const asked = quotes.find(({ kind }) => kind === 'prompt');
  const lines = quotes
    .filter((quote) => quote !== asked)
    .map((quote) => (quote.kind === 'answer' ? `→ ${quote.text}` : `· ${labelled(quote)}`));
  const said = [asked?.text ?? opening, ...lines].filter(Boolean).join('\n');
  const shown = new Set(match(said).map(({ term }) => term));
  const step = stepLines(JSON.parse(turn.steps)).find((line) => match(line).some(({ term }) => !shown.has(term)));
  return `${turn.undone ? '(undone) ' : ''}${said}${step ? `\n· ${excerpt(shorten(step), match, STEP_SIZE)}` : ''}`;
}

function turnResult(store: Store, hit: Hit, match: Matcher, place: number): SearchResult | undefined {
  const turn = store.get<TurnRow>(`${SELECT_TURNS} WHERE seq = ?`, hit.seq);
  if (!turn) return undefined;
  const roots = projectRoots(store, turn.project_id);
  const size = hit.pieces && place < FULL_RESULTS ? TURN_SIZE.full : TURN_SIZE.brief;
  return result(hit, turn, turnContent(turn, hit, match, roots, size), {
    outcome: turn.outcome,
    verification: turn.verification,
    undone: turn.undone ? true : undefined,
    changedFiles: ifAny(changedEdits(roots, turn.cwd, JSON.parse(turn.files), turn.ended_at ?? turn.updated_at)),
  });
}

function fixResult(store: Store, hit: Hit, match: Matcher): SearchResult | undefined {
  const row = store.get<FixRow>(`${SELECT_FIXES} WHERE seq = ? AND ${IS_UNDISMISSED}`, hit.seq);
  if (!row) return undefined;
  const { command, error, summary, steps } = toFix(row);
  const roots = projectRoots(store, row.project_id);
  const content = `\`${clip(oneLine(command), STEP_SIZE)}\` failed: ${excerpt(error, match, STEP_SIZE)}\n→ passed after: ${word(summary)}`;
  return result(hit, row, withoutRoots(content, roots), {
    changedFiles: ifAny(changedEdits(roots, row.cwd, editedFiles(steps), row.created_at)),
  });
}

/** `place` counts from the first result of the first page. */
export function toResult(store: Store, hit: Hit, match: Matcher, place: number): SearchResult | undefined {
  if (hit.type === 'turn') return turnResult(store, hit, match, place);
  if (hit.type === 'fix') return fixResult(store, hit, match);
  const note = store.get<NoteRow>(`${SELECT_NOTES} WHERE seq = ?`, hit.seq);
  return note && noteResult(store, note, match, hit.score);
}
