import { type SpokenColumns, spokenIn } from '../../agents/turns/rows.ts';
import { fullText, passagesOf } from '../../contract/passages.ts';
import type { Matcher } from './excerpt.ts';

/** Excerpts are made of this many passages: those with the most words of the query. */
const SHORTLIST = 3;

/** An excerpt, led by its kind, of the passage that adds the most words of the query to what is `shown` of a turn. */
export function tellingPassage(
  turn: SpokenColumns,
  match: Matcher,
  shown: string,
  excerptOf: (text: string) => string,
): string | undefined {
  const termsIn = (text: string) => new Set(match(text).map(({ term }) => term));
  const known = termsIn(shown);
  const worth = (text: string) => {
    const terms = [...termsIn(text)];
    const added = terms.filter((term) => !known.has(term)).length;
    return added && added + terms.length;
  };
  const best = <Item extends { text: string }>(items: Item[], count: number) =>
    items
      .map((item) => ({ ...item, worth: worth(item.text) }))
      .filter((item) => item.worth > 0)
      .sort((left, right) => right.worth - left.worth)
      .slice(0, count);
  const others = passagesOf(spokenIn(turn))
    .filter(({ text }) => text !== turn.prompt && text !== turn.answer)
    .map((passage) => ({ ...passage, text: fullText(passage) }));
  const [passage] = best(
    best(others, SHORTLIST).map((other) => ({ ...other, text: excerptOf(other.text) })),
    1,
  );
  return passage && `${passage.kind}${passage.refused ? ', not approved' : ''}: ${passage.text}`;
}
