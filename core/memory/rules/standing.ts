// What a group of sayings amounts to.
import type { Saying } from './sayings.ts';
import { instructs } from './words/instructions.ts';

const WEIGHTS: Record<Saying['force'], number> = { plain: 1, firm: 3, general: 3, cited: 3, stated: 4 };
/** One unmistakable instruction, an order that is said again in any way, or a passing one given four times. */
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
  if (sayings.some(({ dismissed }) => dismissed) || !sayings.some(instructs)) return 'none';
  if (occasions(sayings).reduce((all, { force }) => all + WEIGHTS[force], 0) >= RULE_WEIGHT) return 'rule';
  const isRepeated = occasions(sayings.filter(instructs)).length > 1;
  return isRepeated || sayings.some(({ force }) => force === 'general') ? 'proposal' : 'none';
}

/** The one that puts it best: the strongest, an order before a question or a description, and then the latest. */
export function clearest(sayings: Saying[]): Saying | undefined {
  const rank = (saying: Saying) => 2 * WEIGHTS[saying.force] + Number(instructs(saying));
  return sayings.toSorted((left, right) => rank(right) - rank(left) || right.created_at - left.created_at)[0];
}
