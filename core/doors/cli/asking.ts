import { createInterface } from 'node:readline/promises';
import type { Cli } from './cli.ts';

/** False without asking when nobody is at a terminal. */
export async function agrees(cli: Cli, question: string): Promise<boolean> {
  if (!cli.caller.terminal || cli.json()) return false;
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const over = new AbortController();
  prompt.once('close', () => over.abort());
  const answer = await prompt.question(`${question} [y/N] `, { signal: over.signal }).catch(() => '');
  prompt.close();
  return /^y(es)?$/i.test(answer.trim());
}
