// A recap as text, for a terminal and for an agent. It says less of each task until the whole fits.

import { clip, oneLine, plural } from '../../base/system/text.ts';
import { localDay } from '../../base/system/time.ts';
import { byBranch, lastChecked, looseEndsOfBranch } from '../../contract/branches.ts';
import type { LooseEnd, Recap, Work } from '../../contract/recap.ts';
import type { Commit, PullRequest } from '../../contract/turns.ts';

const RECAP_LENGTH = 5800;

export const LOOSE_END_LABELS: Record<LooseEnd['kind'], string> = {
  failing: 'Still failing',
  interrupted: 'Cut short',
  left: 'Left',
  question: 'Unanswered',
};

/** How many of each are shown: commits of a task, tasks and loose ends of a branch, and characters of a line. */
interface Detail {
  commits: number;
  tasks: number;
  ends: number;
  width: number;
}

const ALL = Number.POSITIVE_INFINITY;
const DETAILS: Detail[] = [
  { commits: ALL, tasks: ALL, ends: ALL, width: 200 },
  { commits: 3, tasks: ALL, ends: 3, width: 140 },
  { commits: 1, tasks: ALL, ends: 2, width: 100 },
  { commits: 0, tasks: ALL, ends: 2, width: 100 },
  { commits: 0, tasks: 8, ends: 1, width: 80 },
  { commits: 0, tasks: 3, ends: 1, width: 70 },
];
const LEAST: Detail = { commits: 0, tasks: 1, ends: 1, width: 70 };

/** A UUID's first group is enough to open its session, unless it is a time, as in version 7. */
export const shortSessionId = (id: string): string => (/^[\da-f]{8}-[\da-f]{4}-4/.test(id) ? id.slice(0, 8) : id);

export const commitLine = ({ hash, subject }: Commit): string => [hash?.slice(0, 9), subject].filter(Boolean).join(' ');

function taskLines(work: Work, { commits, width }: Detail, namesHost: boolean): string[] {
  const shown = commits > 0 ? work.commits.slice(-commits) : [];
  const facts = [
    shortSessionId(work.sessionId),
    localDay(work.lastActiveAt).slice(5),
    namesHost && work.host,
    work.origin !== 'user' && `begun by ${work.origin}`,
    work.commits.length > shown.length && plural(work.commits.length, 'commit'),
    work.commits.length === 0 && work.files > 0 && plural(work.files, 'file'),
  ];
  return [
    `- ${clip(oneLine(work.title), width)} (${facts.filter(Boolean).join(', ')})`,
    ...shown.map((commit) => `    ${clip(commitLine(commit), width)}`),
  ];
}

function pullLine({ number, title }: PullRequest, works: Work[]): string {
  return works.some((work) => work.title === title) ? `Opened #${number}` : `Opened #${number} ${title}`.trim();
}

function checkLine({ lastCheck, verification, looseEnds }: Work, width: number): string[] {
  if (!lastCheck || looseEnds.some(({ kind }) => kind === 'failing')) return [];
  const verdict = `${lastCheck.passed ? 'passed' : 'failed'}${verification === 'stale' ? ', before later edits' : ''}`;
  return [`  Last check ${verdict}: ${clip(oneLine(lastCheck.command), width / 2)}`];
}

function branchText(works: [Work, ...Work[]], all: Work[], detail: Detail): string {
  const [latest] = works;
  const { tasks, ends, width } = detail;
  const varies = (field: 'host' | 'projectId') => all.some((work) => work[field] !== latest[field]);
  const pulls = works.flatMap(({ pullRequests }) => pullRequests);
  const open = looseEndsOfBranch(works);
  return [
    `${varies('projectId') ? `${latest.project ?? 'No project'}: ` : ''}${clip(latest.branch ?? '(no branch)', 100)}`,
    ...works.slice(0, tasks).flatMap((work) => taskLines(work, detail, varies('host'))),
    ...(works.length > tasks ? [`- and ${plural(works.length - tasks, 'earlier task')}`] : []),
    ...pulls.slice(0, tasks).map((pull) => `  ${clip(pullLine(pull, works), width)}`),
    ...checkLine(lastChecked(works), width),
    ...open.slice(0, ends).map(({ kind, text }) => `  ${LOOSE_END_LABELS[kind]}: ${clip(text, width)}`),
  ].join('\n');
}

function heading({ since, until, sessions, omitted, earlier }: Recap): string {
  const period = until ? `From ${localDay(since)} to ${localDay(Date.parse(until) - 1)}` : `Since ${localDay(since)}`;
  if (sessions.length === 0) return `${period}: no work.${earlier ? ` The last was on ${localDay(earlier)}.` : ''}`;
  const counts = [
    plural(new Set(sessions.map(({ sessionId }) => sessionId)).size, 'session'),
    plural(sessions.flatMap(({ commits }) => commits).length, 'commit'),
    plural(sessions.flatMap(({ pullRequests }) => pullRequests).length, 'pull request'),
  ];
  return `${period}, newest first: ${counts.join(', ')}.${omitted > 0 ? ` ${plural(omitted, 'older session')} not read.` : ''}`;
}

export function recapText(recap: Recap, length = RECAP_LENGTH): string {
  const branches = byBranch(recap.sessions);
  const written = (detail: Detail, count = branches.length) =>
    [
      heading(recap),
      ...branches.slice(0, count).map((works) => branchText(works, recap.sessions, detail)),
      ...(count < branches.length ? [`And ${plural(branches.length - count, 'older branch', 'older branches')}.`] : []),
      ...(detail === DETAILS[0] ? [] : ['Shortened: a shorter period or one branch shows more.']),
    ].join('\n\n');
  for (const detail of DETAILS) {
    const text = written(detail);
    if (text.length <= length) return text;
  }
  let count = 1;
  while (count < branches.length && written(LEAST, count + 1).length <= length) count++;
  return written(LEAST, count);
}
