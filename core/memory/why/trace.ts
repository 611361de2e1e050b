// Finds the turns behind a commit or a file.

import { turnsOfCommit, turnsOfSubject } from '../../agents/outcomes/commit-lookup.ts';
import { outlineOf } from '../../agents/turns/outline.ts';
import { getTurn } from '../../agents/turns/rows.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Store } from '../../base/store/store.ts';
import { oneLine } from '../../base/system/text.ts';
import { DAY_MS } from '../../base/system/time.ts';
import type { Story } from '../../contract/recap.ts';
import type { Turn } from '../../contract/turns.ts';
import type { GitCommit } from './repository.ts';

/** Null stands for every project. */
export interface Searching {
  store: Store;
  projectId: string | null;
}

export interface Maker {
  turn: Turn;
  matchedBy: Story['matchedBy'];
}

export interface Change {
  id: string;
  session_id: string;
  branch: string | null;
  started_at: number;
  /** Those of the files asked for that it changed, as JSON. */
  files: string;
}

/** Git keeps whole seconds, and a turn's end is that of its last record. */
const SLACK_MS = 2000;
/** Fewer characters are as likely to be a number or a word. */
const SHORTEST_MENTION = 7;

const inProject = ({ projectId }: Searching) => (projectId ? 'project_id = @projectId' : 'true');

function turnsIn({ store, projectId }: Searching, ids: string[]): Turn[] {
  return ids.flatMap((id) => getTurn(store, id) ?? []).filter((turn) => !projectId || turn.projectId === projectId);
}

function turnsWhere(searching: Searching, condition: string, values: object): Turn[] {
  const sql = `SELECT id FROM turns WHERE ${inProject(searching)} AND ${condition} ORDER BY started_at LIMIT 50`;
  const found = searching.store.all<{ id: string }>(sql, { projectId: searching.projectId, ...values });
  return turnsIn(
    searching,
    found.map(({ id }) => id),
  );
}

/** How long before or after a turn something happened; 0 during it. */
function distance({ startedAt, endedAt }: Turn, time: number): number {
  const end = endedAt ? Date.parse(endedAt) : Date.parse(startedAt);
  return Math.max(0, Date.parse(startedAt) - SLACK_MS - time, time - end - SLACK_MS);
}

/** A rebase or an amendment changes the hash, and keeps the author's time and most often the subject and files. */
function makerOfRewritten(searching: Searching, { subject, time, files }: GitCommit): Maker | undefined {
  const { store } = searching;
  const touched = (turn: Turn) => outlineOf(store, turn.sessionId).flatMap((other) => other.files);
  const sharesFiles = (turn: Turn) => touched(turn).some((file) => files.includes(file));
  const [, bare = subject, number] = /^(.*) \(#(\d+)\)$/.exec(subject) ?? [];
  const alike = [...new Set([subject, bare])].flatMap((text) => turnsOfSubject(store, redact(oneLine(text))));
  const named = turnsIn(searching, alike).sort((left, right) => distance(left, time) - distance(right, time));
  // Many commits are called "wip" or "Fix lint", so the subject alone proves little.
  const isDistinct = named.length === 1 && bare.split(' ').length > 3;
  const bySubject =
    named.find((turn) => distance(turn, time) === 0) ??
    named.find((turn) => sharesFiles(turn) && (isDistinct || distance(turn, time) < 14 * DAY_MS)) ??
    named.find((turn) => isDistinct && touched(turn).length === 0);
  if (bySubject) return { turn: bySubject, matchedBy: 'subject' };
  const during = "commits != '[]' AND started_at BETWEEN @from AND @to AND coalesce(ended_at, updated_at) >= @time";
  const byTime = turnsWhere(searching, during, { from: time - DAY_MS, to: time + SLACK_MS, time }).find(sharesFiles);
  if (byTime) return { turn: byTime, matchedBy: 'time' };
  const opened = "EXISTS (SELECT 1 FROM json_each(pull_requests) WHERE value ->> 'number' = @number)";
  const [byPull] = number ? turnsWhere(searching, opened, { number: Number(number) }) : [];
  return byPull && { turn: byPull, matchedBy: 'pull-request' };
}

export function makerOf(searching: Searching, hash: string, known: GitCommit | undefined): Maker | undefined {
  const [turn] = turnsIn(searching, turnsOfCommit(searching.store, hash));
  if (turn) return { turn, matchedBy: 'hash' };
  return known && makerOfRewritten(searching, known);
}

/** For a commit that a script, or a sub-agent with no transcript, made: the first turn to speak of it. */
export function firstMention(searching: Searching, hash: string): Turn | undefined {
  if (hash.length < SHORTEST_MENTION) return undefined;
  const start = hash.slice(0, SHORTEST_MENTION).toLowerCase();
  const said = 'NOT undone AND (instr(answer, @start) OR instr(passages, @start))';
  const whole = new RegExp(`\\b${start}[\\da-f]*\\b`, 'g');
  const isIt = (word: string) => word.startsWith(hash) || hash.startsWith(word);
  return turnsWhere(searching, said, { start }).find(({ answer, passages }) =>
    [answer, ...passages.map(({ text }) => text)].some((text) => text.match(whole)?.some(isIt)),
  );
}

/** The turns of the maker's session that changed files since its commit before. */
export function leadingUpTo(store: Store, maker: Turn, files: string[] | undefined): string[] {
  const turns = outlineOf(store, maker.sessionId);
  const before = turns.filter(({ id, startedAt }) => id !== maker.id && startedAt <= Date.parse(maker.startedAt));
  const from = maker.commits[0]?.amends ? 0 : before.findLastIndex(({ commits }) => commits.length > 0) + 1;
  const delegated = turns.filter(({ isDelegated, startedAt }) => isDelegated && distance(maker, startedAt) === 0);
  return [...before.slice(from), ...delegated]
    .filter((turn) => turn.id !== maker.id && turn.files.some((file) => !files || files.includes(file)))
    .map(({ id }) => id);
}

/** The turns that changed any of these files, or a file in one of these folders, oldest first. */
export function changesTo(searching: Searching, paths: string[], from = 0, to = Number.MAX_SAFE_INTEGER): Change[] {
  return searching.store.all<Change>(
    `SELECT turns.id, session_id, branch, started_at, json_group_array(file.value) AS files
     FROM turns, json_each(files) AS file, json_each(@paths) AS asked
     WHERE ${inProject(searching)} AND started_at BETWEEN @from AND @to AND NOT undone
       AND (file.value = asked.value OR instr(file.value, asked.value || '/') = 1)
     GROUP BY seq ORDER BY started_at, seq`,
    { projectId: searching.projectId, paths: JSON.stringify(paths), from, to },
  );
}

/** Those that changed a file after it was last committed, and no more than two weeks before `time`. */
export function changesSince(searching: Searching, files: string[], committed: Map<string, number>, time: number) {
  return changesTo(searching, files, time - 14 * DAY_MS, time + SLACK_MS).filter((change) =>
    (JSON.parse(change.files) as string[]).some((file) => change.started_at > (committed.get(file) ?? 0)),
  );
}

/** The changed files whose path ends with a name. */
export function filesNamed(searching: Searching, name: string): string[] {
  const sql = `SELECT DISTINCT value AS path FROM turns, json_each(files)
    WHERE ${inProject(searching)} AND NOT undone AND substr(value, -length(@end)) = @end LIMIT 6`;
  const found = searching.store.all<{ path: string }>(sql, { projectId: searching.projectId, end: `/${name}` });
  return found.map(({ path }) => path);
}
