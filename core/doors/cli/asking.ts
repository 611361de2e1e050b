import { createInterface } from 'node:readline/promises';
import type { Cli } from './cli.ts';

/** False without asking when nobody is at a terminal. `byDefault` is what a bare Enter means. */
export async function agrees(cli: Cli, question: string, byDefault = false): Promise<boolean> {
  if (!cli.caller.terminal || cli.json()) return false;
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const over = new AbortController();
  prompt.once('close', () => over.abort());
  const choices = byDefault ? '[Y/n]' : '[y/N]';
  const answer = await prompt.question(`${question} ${choices} `, { signal: over.signal }).catch(() => 'no');
  prompt.close();
  return answer.trim() === '' ? byDefault : /^y(es)?$/i.test(answer.trim());
}
