import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sieveFor } from '../../../core/memory/terms/sieve.ts';
import { wordPattern, wordTerms } from '../../../core/memory/terms/terms.ts';

const AWKWARD = `went re-built bought children trying happily making usability possibly realising organisation localized
  agency C++ c# F# café ﬁle don’t user’s v1.2.3 TS2345 3f2a9c1d07be sign-in a.b.c _x_ getHTTPServer 幂等 миграция ＡＰＩ`;

test('a word is found by each of its terms, and by the start of each', () => {
  const prose = readFileSync(join(import.meta.dirname, '../../../docs/memory.md'), 'utf8').slice(0, 3000);
  const text = `${AWKWARD} ${prose}`;
  const missed = [...new Set(text.match(wordPattern(text)))].flatMap((word) =>
    wordTerms(word)
      .flatMap((term) => [term, term.slice(0, -1) || term])
      .filter((term) => !sieveFor([term])(`(${word})`).some((found) => found.word === word && found.index === 1)),
  );
  expect(missed).toEqual([]);
});

test('words unlike the terms are passed over', () => {
  expect(sieveFor(['deploy'])('We ✅ re-deployed it,\nand left — for good. Deploy!')).toEqual([
    { word: 're-deployed', index: 5 },
    { word: 'Deploy', index: 42 },
  ]);
});
