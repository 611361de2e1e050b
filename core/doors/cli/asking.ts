import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import type { Cli } from './cli.ts';

export const canAsk = (cli: Cli): boolean => Boolean(cli.caller.terminal) && !cli.json();

/** False without asking when nobody is at a terminal. `byDefault` is what a bare Enter means. */
export async function agrees(cli: Cli, question: string, byDefault = false): Promise<boolean> {
  if (!canAsk(cli)) return false;
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const over = new AbortController();
  prompt.once('close', () => over.abort());
  const choices = byDefault ? '[Y/n]' : '[y/N]';
  const answer = await prompt.question(`${question} ${choices} `, { signal: over.signal }).catch(() => 'no');
  prompt.close();
  return answer.trim() === '' ? byDefault : /^y(es)?$/i.test(answer.trim());
}

/** Shows nothing of what is typed. Empty when the user gives up. */
export async function askUnseen(question: string): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const prompt = createInterface({ input: process.stdin, output: nowhere, terminal: true });
  const over = new AbortController();
  prompt.once('close', () => over.abort());
  process.stderr.write(question);
  const answer = await prompt.question('', { signal: over.signal }).catch(() => '');
  prompt.close();
  process.stderr.write('\n');
  return answer;
}
