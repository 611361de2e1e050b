export interface Arguments {
  /** In order. The value is empty for an option that takes none. */
  options: [name: string, value: string][];
  operands: string[];
}

const isOption = (word: string) => word.length > 1 && word.startsWith('-');

/** The option at `at`, and the place of the word after it. */
function optionAt(words: readonly string[], at: number, valued: RegExp): [name: string, value: string, next: number] {
  const word = words[at] ?? '';
  const equals = word.indexOf('=');
  if (equals > 0) return [word.slice(0, equals), word.slice(equals + 1), at + 1];
  return valued.test(word) ? [word, words[at + 1] ?? '', at + 2] : [word, '', at + 1];
}

/** Sorts a program's words. `valued` matches the options that take the next word. */
export function readArguments(words: readonly string[], valued: RegExp): Arguments {
  const read: Arguments = { options: [], operands: [] };
  for (let at = 0; at < words.length; ) {
    const word = words[at] ?? '';
    if (isOption(word)) {
      const [name, value, next] = optionAt(words, at, valued);
      if (name !== '--') read.options.push([name, value]);
      at = next;
    } else {
      read.operands.push(word);
      at++;
    }
  }
  return read;
}

/** The place of the first word from `from` on that is neither an option nor its value. */
export function skipOptions(words: readonly string[], from: number, valued: RegExp): number {
  let at = from;
  while (isOption(words[at] ?? '')) {
    if (words[at] === '--') return at + 1;
    at = optionAt(words, at, valued)[2];
  }
  return at;
}

export function optionValues({ options }: Arguments, name: RegExp): string[] {
  return options.flatMap(([given, value]) => (name.test(given) ? [value] : []));
}
