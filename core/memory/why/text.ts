// A story as text, for a terminal and for an agent.

import { plural } from '../../base/system/text.ts';
import { localDay } from '../../base/system/time.ts';
import type { Story, StoryTurn } from '../../contract/recap.ts';
import { commitLine, shortSessionId } from '../recap/text.ts';

const MATCHES: Record<NonNullable<Story['matchedBy']>, string> = {
  hash: '',
  subject: 'Found by its subject: the session saw another hash, or none.',
  time: 'Found by its time and files: it was reworded since.',
  'pull-request': 'Found by its pull request.',
  files:
    'No session made this commit. These turns changed its files since the commit before, and so probably led to it.',
  mention: 'No session is known to have made this commit. This turn is the first to name it.',
};

function heading({ file, line, commit, matchedBy, turns, omitted }: Story): string {
  const place = file && (line ? `${file}:${line}` : file);
  return [
    [place, commit ? commitLine(commit) : line && 'not committed'].filter(Boolean).join('  '),
    matchedBy && MATCHES[matchedBy],
    turns.length === 0 && `No session that Mio has read ${file && !commit ? 'changed it' : 'made this commit'}.`,
    omitted > 0 && `${plural(omitted, 'earlier turn')} left out; a higher limit shows more.`,
  ]
    .filter(Boolean)
    .join('\n');
}

function turnText(turn: StoryTurn, before: StoryTurn[], story: Story): string {
  const { id, sessionId, follows } = turn;
  const isTold =
    story.turns.some((other) => other.id === follows?.id) || before.some((other) => other.follows?.id === follows?.id);
  const session = [`session ${shortSessionId(sessionId)}`, turn.host, turn.branch].filter(Boolean).join(', ');
  return [
    before.at(-1)?.sessionId !== sessionId && `${turn.task} (${session})`,
    `  ${localDay(turn.startedAt)}  ${turn.role}${turn.undone ? ', then undone' : ''}  ${id}`,
    follows && !isTold && `    Asked earlier: ${follows.request}`,
    turn.request && `    ${turn.origin === 'user' ? 'Asked' : `Begun by ${turn.origin}`}: ${turn.request}`,
    ...turn.steering.map((text) => `    User: ${text}`),
    ...turn.reasons.map((text) => `    Agent: ${text}`),
    ...(story.commit ? [] : turn.commits.slice(-3)).map((commit) => `    Committed: ${commitLine(commit)}`),
  ]
    .filter(Boolean)
    .join('\n');
}

export function storyText(story: Story): string {
  const turns = story.turns.map((turn, at) => turnText(turn, story.turns.slice(0, at), story));
  return [heading(story), ...turns].join('\n\n');
}
