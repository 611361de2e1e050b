// The providers' own formats, from secretlint's preset. Its engine is asynchronous, but its rules for text are not.

import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Span } from './spans.ts';

/** The part of secretlint's interface that rules for text use. */
interface Rule {
  meta: { type: string };
  create(
    context: { createTranslator(): () => void; report(finding: { range: Span }): void },
    options: object,
  ): { file(source: { content: string; filePath: string }): void };
}

let found: Span[] = [];
const context = { createTranslator: () => () => {}, report: ({ range }: { range: Span }) => found.push(range) };
// The preset's filter would let a comment in the text turn the rules off.
const scanners = (rules as unknown as Rule[])
  .filter(({ meta }) => meta.type === 'scanner')
  .map((rule) => rule.create(context, {}));

export function findProvidersKeys(content: string): Span[] {
  found = [];
  for (const scanner of scanners) scanner.file({ content, filePath: 'text' });
  return found;
}
