import { SELECT_TURNS, type TurnRow } from '../../agents/turns/rows.ts';
import type { Store } from '../../base/store/store.ts';
import { clip, isoTime, oneLine } from '../../base/system/text.ts';
import type { SearchResult } from '../../contract/memory.ts';
import { editedFiles, type FixRow, SELECT_FIXES, toFix } from '../fixes/fixes.ts';
import { withoutRoots } from '../notes/fields.ts';
import { type NoteRow, SELECT_NOTES } from '../notes/rows.ts';
import { stepLines } from '../terms/text.ts';
import { excerpt, type Matcher } from './excerpt.ts';
import { changedEdits, changedMentions, projectRoots } from './freshness.ts';
import { tellingPassage } from './passages.ts';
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
const PROMPT_SIZE = 160;
const ANSWER_SIZE = 320;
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
    pinned: note.pinned ? true : undefined,
    archived: note.archived_at === null ? undefined : true,
    supersededBy: note.superseded_by ?? undefined,
    changedFiles: ifAny(changedMentions(projectRoots(store, note.project_id), note)),
  });
}

/** The prompt, the answer, and the passage, command, error or file that matched if they do not show it. */
function turnContent(turn: TurnRow, match: Matcher, roots: string[]): string {
  const part = (text: string, size: number) => excerpt(withoutRoots(text, roots), match, size);
  let said = [part(turn.prompt, PROMPT_SIZE), part(turn.answer, ANSWER_SIZE)].filter(Boolean).join('\n→ ');
  const passage = tellingPassage(turn, match, said, (text) => part(text, ANSWER_SIZE));
  if (passage) said += `${said && '\n'}· ${passage}`;
  const shown = new Set(match(said).map(({ term }) => term));
  const step = stepLines(JSON.parse(turn.steps)).find((line) => match(line).some(({ term }) => !shown.has(term)));
  return `${turn.undone ? '(undone) ' : ''}${said}${step ? `\n· ${part(step, STEP_SIZE)}` : ''}`;
}

function turnResult(store: Store, hit: Hit, match: Matcher): SearchResult | undefined {
  const turn = store.get<TurnRow>(`${SELECT_TURNS} WHERE seq = ?`, hit.seq);
  if (!turn) return undefined;
  const roots = projectRoots(store, turn.project_id);
  return result(hit, turn, turnContent(turn, match, roots), {
    outcome: turn.outcome,
    verification: turn.verification,
    undone: turn.undone ? true : undefined,
    changedFiles: ifAny(changedEdits(roots, turn.cwd, JSON.parse(turn.files), turn.ended_at ?? turn.updated_at)),
  });
}

function fixResult(store: Store, hit: Hit, match: Matcher): SearchResult | undefined {
  const row = store.get<FixRow>(`${SELECT_FIXES} WHERE seq = ?`, hit.seq);
  if (!row) return undefined;
  const { command, error, summary, steps } = toFix(row);
  const roots = projectRoots(store, row.project_id);
  const content = `\`${clip(oneLine(command), STEP_SIZE)}\` failed: ${excerpt(error, match, STEP_SIZE)}\n→ passed after: ${summary}`;
  return result(hit, row, withoutRoots(content, roots), {
    changedFiles: ifAny(changedEdits(roots, row.cwd, editedFiles(steps), row.created_at)),
  });
}

export function toResult(store: Store, hit: Hit, match: Matcher): SearchResult | undefined {
  if (hit.type !== 'note') return (hit.type === 'turn' ? turnResult : fixResult)(store, hit, match);
  const note = store.get<NoteRow>(`${SELECT_NOTES} WHERE seq = ?`, hit.seq);
  return note && noteResult(store, note, match, hit.score);
}
