// Asking a list of words about a term. Only the words that start like it are read, since a whole list costs a hook milliseconds.
import { joinedTerm, wordTerms } from './terms.ts';

const BETWEEN_GROUPS = /[|\n]/;

/** A hyphenated phrase stands for its joined term. */
function termOf(word: string): string | undefined {
  return word.includes('-') || /\d/.test(word) ? joinedTerm(word.split('-')) : wordTerms(word)[0];
}

/** For each of a list's terms, the places where it stands. */
function placesIn(list: string, toTerm: typeof termOf): (term: string) => number[] | undefined {
  const places = new Map<string | undefined, number[]>();
  const readStarts = new Set<string>();
  const line = `${list.replaceAll('\n', ' ')} `;
  function read(start: string): void {
    for (let at = line.indexOf(start); at >= 0; at = line.indexOf(start, at + 1)) {
      readStarts.add(start);
      if (at > 0 && line[at - 1] !== ' ') continue;
      const term = toTerm(line.slice(at, line.indexOf(' ', at)));
      if (term?.startsWith(start)) places.set(term, [...(places.get(term) ?? []), at]);
    }
  }
  return (term) => {
    const start = term.slice(0, 2);
    if (start.length === 2 && !readStarts.has(start)) read(start);
    return places.get(term);
  };
}

/** Whether a term is that of one of these words. Give them without accents, and irregular verbs in their plain form. */
export function wordList(words: string): (term: string) => boolean {
  const placesOf = placesIn(words, termOf);
  return (term) => placesOf(term) !== undefined;
}

/** The same for a list that holds terms already. */
export function termList(terms: string): (term: string) => boolean {
  const placesOf = placesIn(terms, (term) => term);
  return (term) => placesOf(term) !== undefined;
}

function groupAt(list: string, place: number): string[] {
  const start = Math.max(list.lastIndexOf('|', place), list.lastIndexOf('\n', place)) + 1;
  const [group = ''] = list.slice(start).split(BETWEEN_GROUPS, 1);
  return group.trim().split(' ');
}

/** For a list with a group of words to a line or between bars: the other terms of the groups that a term is in. */
export function wordGroups(list: string): (term: string) => string[] {
  const placesOf = placesIn(list, termOf);
  return (term) => {
    const words = placesOf(term)?.flatMap((place) => groupAt(list, place)) ?? [];
    return [...new Set(words.flatMap((word) => termOf(word) ?? []))].filter((other) => other !== term);
  };
}
