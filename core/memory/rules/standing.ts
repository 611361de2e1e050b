// What a group of sayings amounts to.
import type { Saying } from './sayings.ts';
import { isQuestion } from './words/instructions.ts';

const WEIGHTS: Record<Saying['force'], number> = { plain: 1, firm: 3, general: 3, cited: 3, stated: 4 };
/** One unmistakable instruction, an order that is said again in any way, or a remark made four times. */
const RULE_WEIGHT = 4;

/** The strongest saying of each time that the user spoke: one a session, and one for a prompt that was sent again. */
function occasions(sayings: Saying[]): Saying[] {
  const kept: Saying[] = [];
  for (const saying of sayings.toSorted((left, right) => WEIGHTS[right.force] - WEIGHTS[left.force])) {
    const isRepeat = kept.some((other) => other.session_id === saying.session_id || other.occasion === saying.occasion);
    if (!isRepeat) kept.push(saying);
  }
  return kept;
}

export function standingOf(sayings: Saying[]): 'rule' | 'proposal' | 'none' {
  if (sayings.some(({ dismissed }) => dismissed)) return 'none';
  const times = occasions(sayings);
  if (times.reduce((all, { force }) => all + WEIGHTS[force], 0) >= RULE_WEIGHT) return 'rule';
  return times.length > 1 || sayings.some(({ force }) => force === 'general') ? 'proposal' : 'none';
}

/** The one that puts it best: the strongest, a statement before a question, and then the latest. */
export function clearest(sayings: Saying[]): Saying | undefined {
  const rank = ({ force, quote }: Saying) => 2 * WEIGHTS[force] - Number(isQuestion(quote));
  return sayings.toSorted((left, right) => rank(right) - rank(left) || right.created_at - left.created_at)[0];
}
