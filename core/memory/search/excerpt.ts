import { clip, oneLine } from '../../base/system/text.ts';
import type { Concept } from '../index/query.ts';
import { sieveFor } from '../terms/sieve.ts';
import { isUnspaced, wordTerms } from '../terms/terms.ts';

export interface Match {
  start: number;
  end: number;
  /** The query's term that it stands for. */
  term: string;
}

export type Matcher = (text: string) => Match[];

/** How much text is shown before the first match. */
const LEAD = 40;
const MAX_MATCHES = 300;

export function matcherOf(concepts: Concept[]): Matcher {
  const byTerm = new Map<string, string>();
  const prefixes: [prefix: string, term: string][] = [];
  for (const { term, forms } of concepts) {
    for (const form of forms) {
      for (const other of form.terms) if (other === term || !byTerm.has(other)) byTerm.set(other, term);
      if (form.prefix) prefixes.push([form.prefix, term]);
    }
  }
  const meaning = (term: string) => byTerm.get(term) ?? prefixes.find(([prefix]) => term.startsWith(prefix))?.[1];
  const sieve = sieveFor([...byTerm.keys(), ...prefixes.map(([prefix]) => prefix)]);
  return (text) => {
    const matches: Match[] = [];
    if (concepts.length === 0) return matches;
    for (const { word, index } of sieve(text)) {
      const unspaced = isUnspaced(word);
      let from = 0;
      for (const own of wordTerms(word)) {
        const term = meaning(own);
        if (!term) continue;
        const at = unspaced ? word.indexOf(own, from) : -1;
        from = Math.max(from, at);
        matches.push({ term, start: index + Math.max(at, 0), end: index + (at < 0 ? word.length : at + own.length) });
        if (matches.length >= MAX_MATCHES) return matches;
      }
    }
    return matches;
  };
}

/** One line of at most `size` units, from where the text has the most different words of the query. */
export function excerpt(source: string, match: Matcher, size: number): string {
  const text = oneLine(source);
  if (text.length <= size) return text;
  const matches = match(text);
  let best = { start: 0, terms: 0 };
  for (const start of [
    0,
    ...matches.map((found) => Math.max(0, Math.min(found.start - LEAD, text.length - size + 1))),
  ]) {
    const inside = matches.filter((found) => found.start >= start && found.end < start + size - 1);
    const terms = new Set(inside.map(({ term }) => term)).size;
    if (terms > best.terms) best = { start, terms };
  }
  if (best.start === 0) return clip(text, size);
  const rest = text.slice(best.start, best.start + size).replace(/^[!-~]{0,20} |^[\udc00-\udfff]/, '');
  const reachesEnd = best.start + size >= text.length;
  return clip(`…${rest}${reachesEnd ? '' : '…'}`, size);
}

export function highlights(text: string, match: Matcher): [number, number][] {
  const ranges: [number, number][] = [];
  for (const { start, end } of match(text).sort((left, right) => left.start - right.start)) {
    const last = ranges.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else ranges.push([start, end]);
  }
  return ranges;
}
