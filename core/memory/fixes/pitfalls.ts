// The fixes of one error, or of one workaround, shown as one thing.

import type { Store } from '../../base/store/store.ts';
import { clip, isoTime, oneLine } from '../../base/system/text.ts';
import type { Evidence, Lesson } from '../../contract/learning.ts';
import type { Pitfall } from '../../contract/memory.ts';
import { say, type Unworded } from '../../contract/message.ts';
import { MAX_PITFALLS } from '../../contract/note-limits.ts';
import { codeOf } from './cure.ts';
import { type FixRow, IS_UNDISMISSED, SELECT_FIXES, toFix } from './fixes.ts';
import { type Workaround, workaroundsOf } from './workarounds.ts';

const MAX_READ = 1000;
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
     AND ${IS_UNDISMISSED} ORDER BY created_at DESC LIMIT ${MAX_READ}`,
    { seq, project_id },
  );
}

function workaroundWith(store: Store, row: FixRow): Workaround | undefined {
  const standing = row.plain ? workaroundsOf(store, row.project_id) : [];
  return standing.find(({ fixes }) => fixes.some(({ id }) => id === row.id));
}

/** What a fix is one instance of. */
export function pitfallOf(store: Store, row: FixRow): Pitfall {
  const workaround = workaroundWith(store, row);
  return toPitfall(store, workaround?.fixes ?? fixesOfSameError(store, row), workaround);
}

/** Keeps the whole pitfall from agents, or takes that back. Answers whether `id` is a fix. Call it inside a write. */
export function dismissPitfall(store: Store, id: string, isDismissed: boolean): boolean {
  const row = store.get<FixRow>(`${SELECT_FIXES} WHERE id = ?`, id);
  if (!row) return false;
  if (isDismissed) {
    const fixes = workaroundWith(store, row)?.fixes ?? fixesOfSameError(store, row);
    const dismiss = `INSERT INTO dismissed_fixes VALUES (?, ?, 1)
      ON CONFLICT DO UPDATE SET pitfall_id = excluded.pitfall_id, decisions = decisions + 1 WHERE NOT decisions % 2`;
    for (const fix of [row, ...fixes]) store.run(dismiss, fix.id, id);
  } else {
    store.run(
      `UPDATE dismissed_fixes SET decisions = decisions + 1
       WHERE decisions % 2 AND pitfall_id = (SELECT pitfall_id FROM dismissed_fixes WHERE id = ?)`,
      id,
    );
  }
  return true;
}

function toLesson(row: FixRow, { workaround, ...backing }: Pitfall): Unworded<Lesson> {
  const { id, summary, instead, remarks, project, projectId, command, timestamp } = toFix(row);
  // A row has no room for the edited files before what cured it.
  const cure = !instead && remarks.length > 0 ? remarks.join(' ') : summary;
  const content = workaround
    ? say('{plain} fails → {instead} works', { plain: codeOf(workaround.plain), instead: codeOf(workaround.instead) })
    : say('{error} → {cure}', { error: clip(firstLine(row).replace(/^\S+[:(]\d\S* /, ''), 120), cure });
  return { id, content, project, projectId, paths: [], commands: [command], learnedBy: null, ...backing, timestamp };
}

/** Workarounds, and then the errors whose cure is known: the most often met first. Null is every project. */
export function listPitfalls(store: Store, projectId: string | null): Unworded<Lesson>[] {
  const rows = store.all<FixRow>(
    `${SELECT_FIXES} WHERE (@projectId IS NULL OR project_id = @projectId) AND ${IS_UNDISMISSED}
     ORDER BY created_at DESC LIMIT ${MAX_READ}`,
    { projectId },
  );
  const workarounds = [...new Set(rows.map(({ project_id }) => project_id))].flatMap((id) => workaroundsOf(store, id));
  const listed = new Set(workarounds.flatMap(({ fixes }) => fixes.map(({ id }) => id)));
  const errors: Unworded<Lesson>[] = [];
  for (const row of rows) {
    if (listed.has(row.id) || !toFix(row).saysCure) continue;
    const same = fixesOfSameError(store, row);
    for (const { id } of same) listed.add(id);
    errors.push(toLesson(row, toPitfall(store, same)));
  }
  return [
    ...workarounds.map((one) => toLesson(one.fixes[0], toPitfall(store, one.fixes, one))),
    ...errors.sort((left, right) => right.sessions - left.sessions || right.given - left.given),
  ].slice(0, MAX_PITFALLS);
}
