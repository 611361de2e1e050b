// What the user said against an earlier turn.
import { basename } from 'node:path';
import { SELECT_TURNS, type TurnRow } from '../../agents/turns/rows.ts';
import type { Store } from '../../base/store/store.ts';
import { IS_CURRENT, IS_OWN, type NoteRow, SELECT_NOTES } from '../notes/rows.ts';
import { termsOf } from '../terms/terms.ts';
import { messagesOf } from './sayings.ts';
import { gistOf, shareIn } from './words/gist.ts';
import { objects } from './words/instructions.ts';
import { NEGATION } from './words/markers.ts';

type Earlier = Pick<TurnRow, 'session_id' | 'project_id' | 'started_at' | 'files'>;

const MAX_RULES = 200;

/** The one that the user began next in its session. */
export function nextTurn(store: Store, turn: Earlier): TurnRow | undefined {
  return store.get<TurnRow>(
    `${SELECT_TURNS} WHERE session_id = @session_id AND started_at > @started_at AND agent_id IS NULL AND origin = 'user'
     AND NOT undone ORDER BY started_at LIMIT 1`,
    turn,
  );
}

/** The user's opening message, if it objects to what went before. */
export function objectionIn(turn: TurnRow): string | undefined {
  const [words] = messagesOf(turn);
  return words && objects(words) ? words : undefined;
}

/** Whether a text names a file, as "the seed data" names 001-SeedData.sql. */
function namesFile(terms: Set<string>, path: string): boolean {
  const parts = basename(path)
    .replace(/\.\w+$/, '')
    .split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/);
  const own = new Set(termsOf(parts.join(' ')));
  return (own.size > 1 && shareIn(own, terms) === 1) || terms.has(termsOf(basename(path)).at(-1) ?? '');
}

/** The rules that the user gave in answer to a turn, or later and against a file that it edited. */
export function rulesAgainst(
  store: Store,
  turn: Earlier,
  isTiedTo: (rule: NoteRow, path: string) => boolean,
): NoteRow[] {
  const files: string[] = JSON.parse(turn.files);
  const later = store.all<NoteRow & { answers: number }>(
    `SELECT *, id IN (SELECT rule_id FROM sayings WHERE turn_id = (SELECT id FROM turns WHERE session_id = @session_id
         AND started_at > @started_at AND agent_id IS NULL ORDER BY started_at LIMIT 1)) AS answers
     FROM (${SELECT_NOTES} WHERE project_id = @project_id AND kind = 'rule' AND ${IS_CURRENT} AND ${IS_OWN}
       AND (created_at > @started_at OR id IN (SELECT rule_id FROM sayings WHERE project_id = @project_id AND created_at > @started_at))
       ORDER BY created_at LIMIT ${MAX_RULES})`,
    turn,
  );
  return later.filter((rule) => {
    if (rule.answers) return true;
    if (files.length === 0 || !NEGATION.test(rule.content)) return false;
    const { terms } = gistOf(rule.content);
    return files.some((path) => isTiedTo(rule, path) || namesFile(terms, path));
  });
}
