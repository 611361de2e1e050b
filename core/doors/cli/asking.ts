import { createInterface, type Interface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import type { Cli } from './cli.ts';

export const canAsk = (cli: Cli): boolean => Boolean(cli.caller.terminal) && !cli.json();

export const isYes = (answer: string): boolean => /^y(es)?$/i.test(answer.trim());

async function answerTo(prompt: Interface, question: string, signal?: AbortSignal): Promise<string | undefined> {
  const over = new AbortController();
  prompt.once('close', () => over.abort());
  const ended = signal ? AbortSignal.any([signal, over.signal]) : over.signal;
  const answer = await prompt.question(question, { signal: ended }).catch(() => undefined);
  prompt.close();
  return answer;
}

/** Undefined when the user gives up, or `signal` aborts. `draft` stands there as if it had been typed. */
export function askLine(
  question: string,
  { draft, signal }: { draft?: string; signal?: AbortSignal } = {},
): Promise<string | undefined> {
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = answerTo(prompt, question, signal);
  if (draft) prompt.write(draft);
  return answer;
}

/** False without asking when nobody is at a terminal. `byDefault` is what a bare Enter means. */
export async function agrees(cli: Cli, question: string, byDefault = false): Promise<boolean> {
  if (!canAsk(cli)) return false;
  const answer = (await askLine(`${question} ${byDefault ? '[Y/n]' : '[y/N]'} `)) ?? 'no';
  return answer.trim() === '' ? byDefault : isYes(answer);
}

/** Shows nothing of what is typed. Empty when the user gives up. */
export async function askUnseen(question: string): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const prompt = createInterface({ input: process.stdin, output: nowhere, terminal: true });
  process.stderr.write(question);
  const answer = await answerTo(prompt, '');
  process.stderr.write('\n');
  return answer ?? '';
}
