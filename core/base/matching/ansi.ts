// biome-ignore-all lint/suspicious/noControlCharactersInRegex: these patterns are about control characters

// No sequence crosses a newline, so stripping a block of text leaves its line numbers as they were.
const SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])?/g;
const COLOUR = /^\x1b\[[\d;:]*m$/;

export function stripAnsi(text: string): string {
  return text.includes('\x1b') ? text.replace(SEQUENCE, '') : text;
}

/** Drops every escape sequence but those that set colours and styles. */
export function keepColours(text: string): string {
  return text.replace(SEQUENCE, (sequence) => (COLOUR.test(sequence) ? sequence : ''));
}
