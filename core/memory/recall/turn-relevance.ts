// Whether an earlier turn or fix is clearly about a text.

import type { Store } from '../../base/store/store.ts';
import type { Entry } from '../search/rank.ts';
import { termsOf } from '../terms/terms.ts';
import { overlaps, type Question, specificityOf } from './clues.ts';

/** What it must share, in a history of ten turns and of ten thousand, which has something on every word. */
const EVIDENCE = { small: 1, large: 3 };
const COVERAGE = { small: 0.6, large: 0.75 };
/** Enough at any size when the text repeats an earlier prompt. */
const REPEAT_EVIDENCE = 2;
/** In terms. A turn this short is about whatever it mentions. */
const SHORT_TURN = 40;

/** `evidence` is the summed specificity of what the entry shares with the question. */
export function turnPasses(
  store: Store,
  entry: Entry,
  { clues, mass }: Question,
  evidence: number,
  turns: number,
): boolean {
  const size = Math.min(1, Math.max(0, Math.log10(turns / 10) / 3));
  const bar = ({ small, large }: typeof EVIDENCE) => small + size * (large - small);
  if (evidence < Math.max(bar(COVERAGE) * mass, Math.min(REPEAT_EVIDENCE, bar(EVIDENCE)))) return false;
  if (entry.type === 'fix') return evidence >= bar(EVIDENCE);
  const turn = store.get<{ prompt: string }>(
    'SELECT substr(prompt, 1, 2000) AS prompt FROM turns WHERE seq = ?',
    entry.seq,
  );
  const prompt = termsOf(turn?.prompt ?? '');
  const asked = specificityOf(overlaps(` ${prompt.join(' ')} `, clues));
  const isRepeat = asked >= 0.95 * mass && prompt.length <= 2 * clues.filter(({ joined }) => !joined).length;
  if (evidence < bar(EVIDENCE)) return isRepeat;
  return entry.length <= SHORT_TURN || asked >= evidence / 2;
}
