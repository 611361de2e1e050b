// The top of the recap, as a session's start tells it.

import { isByUser, isRequest } from '../../agents/turns/outline.ts';
import { requestTitle } from '../../agents/turns/requests.ts';
import type { Store } from '../../base/store/store.ts';
import { clip, plural } from '../../base/system/text.ts';
import { type Message, say, word } from '../../contract/message.ts';
import type { Work } from '../../contract/recap.ts';
import { withoutRoots } from '../notes/fields.ts';
import { answerOf, proseLines, standingTurn } from '../recap/loose-ends.ts';
import { headOf, type WorkHead, workOf } from '../recap/recap.ts';
import { hasProduct, type Stretch, stretchesOf } from '../recap/stretches.ts';
import { commitLine, LOOSE_END_LABELS, shortSessionId } from '../recap/text.ts';
import { changedEdits, projectRoots } from '../search/freshness.ts';
import type { Listener } from './delivery.ts';
import { type Item, itemLine } from './items.ts';
import { clipBytes, quoted } from './wrap.ts';

/** A hook has little time, so it looks only this far back. */
const LATEST_TURNS = 2000;
const LATEST_SESSIONS = 6;
const OTHER_TASKS = 3;
const TASK_BYTES = 620;
const SHORT_TASK_BYTES = 220;

interface Told {
  head: WorkHead;
  stretch: Stretch;
}

/** Those in which the user spoke last. What ran unattended and produced nothing may be a script's, and comes after. */
function latestSessions(store: Store, projectId: string, branch?: string): string[] {
  const turns = store.db.prepare<string, { id: string; branch: string | null; isIdle: number }>(
    `SELECT session_id AS id, branch, iif(headless, files = '[]', 0) AS isIdle FROM turns
     WHERE project_id = ? AND agent_id IS NULL AND origin = 'user' AND NOT undone
     ORDER BY started_at DESC LIMIT ${LATEST_TURNS}`,
  );
  const [seen, active] = [new Set<string>(), new Set<string>()];
  for (const turn of turns.iterate(projectId)) {
    if (branch !== undefined && turn.branch !== branch) continue;
    seen.add(turn.id);
    if (!turn.isIdle && active.add(turn.id).size === LATEST_SESSIONS) break;
  }
  return [...seen].sort((a, b) => Number(active.has(b)) - Number(active.has(a))).slice(0, LATEST_SESSIONS);
}

function* workIn(store: Store, sessionIds: string[], isWanted: (stretch: Stretch) => boolean): Generator<Told, void> {
  for (const id of sessionIds) {
    for (const stretch of stretchesOf(store, id).filter(isWanted)) {
      const head = headOf(stretch);
      if (head && stretch.turns.some(isByUser)) yield { head, stretch };
    }
  }
}

const isUnattended = ({ turns }: Stretch) => turns.every((turn) => turn.headless && !hasProduct(turn));

const whereAndWhen = ({ host, branch, lastActiveAt }: WorkHead) => [
  host,
  branch && `branch ${branch}`,
  lastActiveAt.slice(0, 10),
];

function products({ title, commits, pullRequests }: Work): string[] {
  const [commit, pull] = [commits.at(-1), pullRequests.at(-1)];
  const last = commit && commitLine(commit.subject === title && commit.hash ? { ...commit, subject: '' } : commit);
  return [
    ...(last ? [`${plural(commits.length, 'commit')}, last ${clip(last, 70)}`] : []),
    ...(pull ? [`Opened #${pull.number}`] : []),
  ];
}

/** The task in full and in short. Both have one id, so the first that fits is told. */
function taskItems(store: Store, stretch: Stretch, label: Message): Item[] {
  const work = workOf(store, stretch);
  const turn = standingTurn(store, stretch.turns) ?? stretch.turns.findLast(isByUser);
  if (!work || !turn) return [];
  const roots = projectRoots(store, work.projectId);
  const part = (text: string, bytes: number) => clipBytes(quoted(withoutRoots(text, roots)), bytes);
  const ends = work.looseEnds.slice(0, 3);
  const request = stretch.turns.findLast(isRequest);
  const asked = request && requestTitle(request.opening);
  const said = proseLines(answerOf(store, turn)).join(' ');
  const answer = ends.reduce((rest, { text }) => rest.replace(text, ''), said).trim();
  const parts = [
    part(work.title, 130),
    ...ends.map(({ kind, text }) => `${LOOSE_END_LABELS[kind]}: ${part(text, 130)}`),
    ...products(work),
    asked && ![work.title, ...ends.map(({ text }) => text)].includes(asked) && `Last asked: ${part(asked, 130)}`,
    answer && `Answered: ${part(answer, 260)}`,
  ];
  const facts = [
    word(label),
    turn.id,
    ...whereAndWhen(work),
    turn.outcome !== 'success' && turn.outcome,
    work.verification !== 'unchecked' && `checks ${work.verification}`,
  ];
  const text = parts.filter(Boolean).join(' · ');
  const changed = changedEdits(roots, null, turn.files, stretch.turns.at(-1)?.endedAt ?? turn.endedAt);
  const lines = [
    itemLine(facts, clipBytes(text, TASK_BYTES), changed),
    itemLine(facts, clipBytes(text, SHORT_TASK_BYTES), []),
  ];
  return lines.map((line) => ({ id: turn.id, type: 'turn', reason: label, line }));
}

/** It names the session and no turn, so that a prompt can still recall any of them in full. */
function otherLine({ head }: Told): string {
  const facts = ['other work', `session ${shortSessionId(head.sessionId)}`, ...whereAndWhen(head)];
  return itemLine(facts, clipBytes(quoted(head.title), 130), []);
}

/** This branch's task, or else the latest, and then the latest other work. */
export function workLines(store: Store, { projectId, sessionId, place }: Listener): { task: Item[]; others: string[] } {
  const latest = latestSessions(store, projectId);
  const onBranch = place.branch ? latestSessions(store, projectId, place.branch) : [];
  // A session that was resumed or compacted knows its own task.
  if ((onBranch[0] ?? latest[0]) === sessionId) return { task: [], others: [] };
  const isOthers = (stretch: Stretch) => stretch.sessionId !== sessionId;
  const [own] = workIn(store, onBranch, (stretch) => isOthers(stretch) && stretch.branch === place.branch);
  const isOwn = (stretch: Stretch) => stretch.sessionId === own?.head.sessionId && stretch.branch === own.head.branch;
  // Read only as far as it is needed, since each session costs a hook milliseconds.
  const rest = workIn(store, latest, (stretch) => isOthers(stretch) && !isOwn(stretch));
  const lead = own ?? rest.next().value;
  if (!lead) return { task: [], others: [] };
  const others = [...rest.filter(({ stretch }) => !isUnattended(stretch)).take(OTHER_TASKS)];
  return {
    task: taskItems(store, lead.stretch, own ? say('last task on this branch') : say('where the last session stopped')),
    others: others.map(otherLine),
  };
}
