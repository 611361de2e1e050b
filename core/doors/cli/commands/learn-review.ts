import { once } from 'node:events';
import { plural } from '../../../base/system/text.ts';
import type { Evidence, Lesson } from '../../../contract/learning.ts';
import { askLine } from '../asking.ts';
import type { Cli } from '../cli.ts';
import { plain } from '../terminal.ts';

const KEYS = '[a]ccept  [e]dit  [d]ismiss  [s]kip  [q]uit';
/** Ctrl-C, Ctrl-D and Escape. */
const QUITTING = ['q', '\x03', '\x04', '\x1b'];

export function describeEvidence(evidence: Evidence[]): string {
  return evidence
    .map(({ timestamp, host, turnId, quote }) => plain(`  ${timestamp.slice(0, 10)} ${host} ${turnId}: "${quote}"`))
    .join('\n');
}

export function describeLesson({ terminal }: Cli, { id, content, evidence }: Lesson): string {
  return `${terminal.style('dim', id)}  ${terminal.style('bold', plain(content))}\n${describeEvidence(evidence)}`;
}

async function readKey(): Promise<string> {
  const { stdin } = process;
  stdin.setRawMode(true).resume();
  try {
    for (;;) {
      const key = String(await once(stdin, 'data')).toLowerCase();
      if (QUITTING.includes(key)) return 'q';
      if (/^[aeds]$/.test(key)) return key;
    }
  } finally {
    stdin.setRawMode(false).pause();
  }
}

export async function reviewByKey(cli: Cli, proposals: Lesson[]): Promise<void> {
  const { terminal } = cli;
  let [accepted, dismissed] = [0, 0];
  for (const [at, proposal] of proposals.entries()) {
    const { id } = proposal;
    terminal.line(
      `${describeLesson(cli, proposal)}\n${terminal.style('dim', `${at + 1} of ${proposals.length}  ${KEYS}`)}`,
    );
    const key = await readKey();
    if (key === 'q') break;
    const content = key === 'e' ? (await askLine('> ', { draft: plain(proposal.content) }))?.trim() : undefined;
    if (key === 'a' || content) {
      await cli.invoke('learn.accept', { id, content });
      accepted++;
    } else if (key === 'd') {
      await cli.invoke('learn.dismiss', { id });
      dismissed++;
    }
    terminal.line('');
  }
  terminal.line(`Accepted ${plural(accepted, 'rule')}, and dismissed ${dismissed}.`);
}
