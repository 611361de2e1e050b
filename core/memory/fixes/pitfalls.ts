// The fixes of one error, or of one workaround, shown as one thing.

import type { Store } from '../../base/store/store.ts';
import { clip, isoTime, oneLine } from '../../base/system/text.ts';
import type { Evidence, Lesson } from '../../contract/learning.ts';
import type { Pitfall } from '../../contract/memory.ts';
import { codeOf } from './cure.ts';
import { type FixRow, SELECT_FIXES, toFix } from './fixes.ts';
import { type Workaround, workaroundsOf } from './workarounds.ts';

const MAX_READ = 1000;
const MAX_LISTED = 100;
const MAX_EVIDENCE = 50;

const firstLine = ({ error }: FixRow) => error.split('\n', 1)[0] ?? '';

function evidenceOf(row: FixRow): Evidence {
  const quote = `${clip(oneLine(row.command), 120)} → ${clip(firstLine(row), 160)}`;
  return { quote, sessionId: row.session_id, turnId: row.turn_id, host: row.host, timestamp: isoTime(row.created_at) };
}

/** `fixes` has the latest first. */
function toPitfall(store: Store, fixes: FixRow[], workaround?: Workaround): Pitfall {
  const given = store.get<{ n: number }>(
    'SELECT count(DISTINCT session_id) AS n FROM recalls WHERE record_id IN (SELECT value FROM json_each(?))',
    JSON.stringify(fixes.map(({ id }) => id)),
  );
  const oneOfEachTurn = [...new Map(fixes.map((fix) => [fix.turn_id, fix])).values()];
  return {
    workaround: workaround ? { plain: workaround.plain.join(' '), instead: workaround.instead.join(' ') } : null,
    evidence: oneOfEachTurn.slice(0, MAX_EVIDENCE).map(evidenceOf).reverse(),
    sessions: new Set(fixes.map(({ session_id }) => session_id)).size,
    given: given?.n ?? 0,
  };
}

function fixesOfSameError(store: Store, { seq, project_id }: FixRow): FixRow[] {
  return store.all<FixRow>(
    `${SELECT_FIXES} WHERE +project_id IS @project_id AND seq IN (SELECT fix_seq FROM fix_signatures WHERE signature =
       (SELECT signature FROM fix_signatures WHERE fix_seq = @seq ORDER BY line LIMIT 1))
     ORDER BY created_at DESC LIMIT ${MAX_READ}`,
    { seq, project_id },
  );
}

/** What a fix is one instance of. */
export function pitfallOf(store: Store, row: FixRow): Pitfall {
  const standing = row.plain ? workaroundsOf(store, row.project_id) : [];
  const workaround = standing.find(({ fixes }) => fixes.some(({ id }) => id === row.id));
  return toPitfall(store, workaround?.fixes ?? fixesOfSameError(store, row), workaround);
}

function toLesson(row: FixRow, { workaround, ...backing }: Pitfall): Lesson {
  const { id, summary, project, projectId, command, timestamp } = toFix(row);
  const content = workaround
    ? `${codeOf(workaround.plain)} fails → ${codeOf(workaround.instead)} works`
    : `${clip(firstLine(row).replace(/^\S+[:(]\d\S* /, ''), 120)} → ${summary}`;
  return { id, content, project, projectId, paths: [], commands: [command], learnedBy: null, ...backing, timestamp };
}

/** Workarounds, and then the errors whose cure is known: the most often met first. Null is every project. */
export function listPitfalls(store: Store, projectId: string | null): Lesson[] {
  const rows = store.all<FixRow>(
    `${SELECT_FIXES} WHERE @projectId IS NULL OR project_id = @projectId ORDER BY created_at DESC LIMIT ${MAX_READ}`,
    { projectId },
  );
  const workarounds = [...new Set(rows.map(({ project_id }) => project_id))].flatMap((id) => workaroundsOf(store, id));
  const listed = new Set(workarounds.flatMap(({ fixes }) => fixes.map(({ id }) => id)));
  const errors: Lesson[] = [];
  for (const row of rows) {
    if (listed.has(row.id) || !toFix(row).saysCure) continue;
    const same = fixesOfSameError(store, row);
    for (const { id } of same) listed.add(id);
    errors.push(toLesson(row, toPitfall(store, same)));
  }
  return [
    ...workarounds.map((one) => toLesson(one.fixes[0], toPitfall(store, one.fixes, one))),
    ...errors.sort((left, right) => right.sessions - left.sessions || right.given - left.given),
  ].slice(0, MAX_LISTED);
}
