// What a turn has to say about why it did something.

import { posix } from 'node:path';
import { isRequest, outlineOf, taskTitle } from '../../agents/turns/outline.ts';
import { isRoutine, isVague } from '../../agents/turns/requests.ts';
import type { Store } from '../../base/store/store.ts';
import { clip, oneLine } from '../../base/system/text.ts';
import { fullText } from '../../contract/passages.ts';
import type { StoryTurn } from '../../contract/recap.ts';
import type { Turn } from '../../contract/turns.ts';
import { withoutRoots } from '../notes/fields.ts';
import { proseLines } from '../recap/loose-ends.ts';
import { projectRoots } from '../search/freshness.ts';

const REQUEST_LENGTH = 300;
const REASON_LENGTH = 360;
const MOST_STEERING = 3;
const GIVES_REASON = /\b(?:because|root cause|the (?:issue|problem|cause|reason|bug) (?:is|was)|so that)\b|因为|原因/i;

const prose = (markdown: string) => proseLines(markdown).join(' ');

/** The plan's opening, the explanation that gives a cause, and the answer. */
function reasonsIn({ passages, answer, prompt }: Turn, file: string | null): string[] {
  const plan = passages.findLast(({ kind, refused, text }) => kind === 'plan' && !refused && !prompt.includes(text));
  const causes = passages.filter(({ kind, text }) => kind === 'explanation' && GIVES_REASON.test(text));
  const cause = causes.findLast(({ text }) => file && text.includes(posix.basename(file))) ?? causes.at(-1);
  return [plan?.text, cause?.text, answer].map((text) => prose(text ?? '')).filter(Boolean);
}

export function tell(store: Store, turn: Turn, role: StoryTurn['role'], file: string | null): StoryTurn {
  const { id, sessionId, host, branch, origin, commits, startedAt } = turn;
  const roots = projectRoots(store, turn.projectId);
  const short = (text: string, length: number) => clip(oneLine(withoutRoots(text, roots)), length);
  const outline = outlineOf(store, sessionId);
  const standsAlone =
    origin === 'user' && !turn.agentId && !isRoutine(turn.prompt) && !isVague(turn.prompt.slice(0, 500));
  const earlier = outline.filter((other) => other.id !== id && other.startedAt <= Date.parse(startedAt));
  const followed = standsAlone ? undefined : earlier.findLast((other) => isRequest(other) && !isVague(other.opening));
  return {
    id,
    sessionId,
    host,
    branch: outline.find((other) => other.id === id)?.branch ?? branch,
    origin,
    role,
    task: taskTitle(outline) ?? turn.title,
    request: short(prose(turn.prompt) || turn.prompt, REQUEST_LENGTH),
    follows: followed ? { id: followed.id, request: short(followed.opening, REQUEST_LENGTH) } : null,
    steering: turn.passages
      .filter(({ kind }) => kind === 'reply' || kind === 'feedback')
      .slice(-MOST_STEERING)
      .map((passage) => short(fullText(passage), REQUEST_LENGTH)),
    // A rewind leaves a commit in git, but what was said with it no longer holds.
    reasons: turn.undone ? [] : reasonsIn(turn, file).map((text) => short(text, REASON_LENGTH)),
    undone: turn.undone,
    commits,
    startedAt,
  };
}
