import { synonymsOf } from '../terms/synonyms.ts';
import { fold, isUnspaced, joinedTerm, termsOf, wordPattern, wordTerms } from '../terms/terms.ts';

/** Terms that are looked up together and count as one. */
export interface Form {
  terms: string[];
  /** Also every term that starts with this. */
  prefix?: string;
  weight: number;
}

/** One thing that a query asks for. A record scores by the best of its forms. */
export interface Concept {
  term: string;
  /** As it was typed. */
  word: string;
  /** Made of neighbouring words, in case they are one name in the text. */
  joined: boolean;
  /** The exact form first. */
  forms: Form[];
}

const MAX_CONCEPTS = 96;
const MAX_JOINED_WORDS = 24;
const SYNONYM_WEIGHT = 0.5;
/** The parts of a pair are counted already. */
const PAIR_WEIGHT = 0.5;
const COMPLETION_WEIGHT = 0.8;

function concept(term: string, word: string, joined: boolean, weight = 1): Concept {
  const synonyms = synonymsOf(term);
  const forms = [{ terms: [term], weight }];
  if (synonyms.length > 0) forms.push({ terms: synonyms, weight: weight * SYNONYM_WEIGHT });
  return { term, word, joined, forms };
}

function* joinedConcepts(words: string[]): Generator<Concept> {
  for (let start = 0; start < words.length; start++) {
    for (let end = start + 2; end <= Math.min(start + 4, words.length); end++) {
      const run = words.slice(start, end);
      if (!run.every((word) => /^[a-z\d]+$/i.test(word))) break;
      // "sign in" and "is valid" can be names; "in the" cannot.
      if (run.filter((word) => wordTerms(word).length === 0).length > 1) break;
      yield concept(joinedTerm(run.map(fold)), run.join(' '), true, PAIR_WEIGHT);
    }
  }
}

/** The index holds stems, so "deploym" has to find "deploy" as well as "deploymentid". */
function completion(typed: string): Form {
  const cuts = [1, 2, 3, 4, 5].map((cut) => typed.slice(0, -cut)).filter((start) => start.length >= 4);
  return { terms: [...new Set(cuts.flatMap((start) => termsOf(start)))], prefix: typed, weight: COMPLETION_WEIGHT };
}

function addCompletion(concepts: Map<string, Concept>, word: string): void {
  const lastPart = word.split(/[-_.'’]|(?<=[a-z])(?=[A-Z])/).at(-1) ?? '';
  for (const text of new Set([lastPart, word])) {
    const typed = fold(text).replace(/[^a-z\d\u0080-\uffff]/g, '');
    if (typed.length < 2) continue;
    const term = joinedTerm([typed]);
    const known = concepts.get(term) ?? concept(term, text, false);
    concepts.set(term, { ...known, forms: [...known.forms, completion(typed)] });
  }
}

/** Any text is a query: only its terms reach the full-text engine. With `typing`, the last word may be unfinished. */
export function parseQuery(text: string, typing = false): Concept[] {
  const words: string[] = text.match(wordPattern(text)) ?? [];
  const found = new Map<string, { word: string; weight: number }>();
  for (const word of words) {
    const unspaced = isUnspaced(word);
    for (const term of wordTerms(word)) {
      if (found.has(term)) continue;
      found.set(term, { word: unspaced ? term : word, weight: unspaced && [...term].length > 1 ? PAIR_WEIGHT : 1 });
    }
  }
  const kept = [...found];
  // A long paste has its question at the start or at the end.
  kept.splice(MAX_CONCEPTS / 2, Math.max(0, kept.length - MAX_CONCEPTS));
  const concepts = new Map(kept.map(([term, { word, weight }]) => [term, concept(term, word, false, weight)]));
  const last = words.at(-1);
  if (typing && last && text.endsWith(last) && !isUnspaced(last)) addCompletion(concepts, last);
  for (const joined of joinedConcepts(words.slice(0, MAX_JOINED_WORDS))) {
    if (!concepts.has(joined.term)) concepts.set(joined.term, joined);
  }
  return [...concepts.values()];
}

const needles = new WeakMap<Form, string[]>();

/** Where a form occurs in an entry's stored terms. */
export function occurrences(form: Form, stored: string): number[] {
  let sought = needles.get(form);
  if (!sought) {
    sought = [...form.terms.map((term) => `${term} `), ...(form.prefix ? [form.prefix] : [])];
    needles.set(form, sought);
  }
  const places: number[] = [];
  for (const needle of sought) {
    // A needle that began with the space would stop the search at every term.
    for (let at = stored.indexOf(needle); at >= 0; at = stored.indexOf(needle, at + 1)) {
      if (stored[at - 1] === ' ') places.push(at - 1);
    }
  }
  return places;
}
