// Tells a wording that says more from one that only says it differently.
import { gistOf, shareIn } from './gist.ts';
import { commandsIn, pathsIn } from './subjects.ts';

const RESTATED = 0.6;

const namesIn = (text: string) => new Set([...pathsIn(text), ...commandsIn(text), ...(text.match(/\d+/g) ?? [])]);

/** Whether nothing of `known` would be lost if `text` took its place. */
export function covers(text: string, known: string): boolean {
  return gistOf(known).terms.isSubsetOf(gistOf(text).terms) && namesIn(known).isSubsetOf(namesIn(text));
}

/** It names another file, command or number, or repeats what is known and goes on. */
export function addsDetail(text: string, known: string): boolean {
  if (!namesIn(text).isSubsetOf(namesIn(known))) return true;
  const [terms, knownTerms] = [gistOf(text).terms, gistOf(known).terms];
  if (knownTerms.size > 0 && knownTerms.isSubsetOf(terms)) return terms.size > knownTerms.size;
  return shareIn(knownTerms, terms) >= RESTATED && terms.size >= knownTerms.size + 2;
}
