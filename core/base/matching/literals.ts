/** An escape with all its digits, a class, a counted repeat, or one character. */
const TOKEN = /\\(?:[xu][\da-fA-F]*|\d+|c[A-Za-z]|k<[^>|()]*>|.)|\[(?:\\.|[^\]\\])*\]|\{\d+,?\d*\}|./gs;

/** Printable ASCII only, which reads the same as text and as bytes. */
const LITERAL = /^(?:(?![$()*+.?[\\\]^{|}])[ -~]|\\[!-/:-@[-`{-~])$/;

/**
 * Texts of which every match must contain at least one: the longest plain run of each alternative. Looking for them
 * rules out most of a log far faster than the pattern could. Undefined when some alternative has none.
 */
export function requiredLiterals({ source }: RegExp): string[] | undefined {
  const literals: string[] = [];
  const tokens = source.match(TOKEN) ?? [];
  let longest = '';
  let run = '';
  let depth = 0;
  for (const [index, token] of [...tokens, '|'].entries()) {
    if (token === '(') depth++;
    else if (token === ')') depth--;
    const mayBeAbsent = /^[*?{]/.test(tokens[index + 1] ?? '');
    run = depth === 0 && LITERAL.test(token) && !mayBeAbsent ? run + token.slice(-1) : '';
    if (run.length > longest.length) longest = run;
    if (token !== '|' || depth > 0) continue;
    if (longest === '') return undefined;
    literals.push(longest);
    longest = '';
  }
  return literals;
}

/** True only when the pattern cannot match. Plain searches decide it, so it is safe on any thread and decodes nothing. */
export function isRuledOut(expression: RegExp, raw: string | Buffer): boolean {
  if (expression.ignoreCase || raw.includes('\x1b')) return false;
  return requiredLiterals(expression)?.every((literal) => !raw.includes(literal)) ?? false;
}
