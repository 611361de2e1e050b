import { matchLines } from '../../base/matching/matcher.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Machine } from '../../base/system/machine.ts';
import { clip } from '../../base/system/text.ts';
import { verbatim } from '../../contract/message.ts';
import type { Observation } from './probe.ts';
import type { Spec } from './spec.ts';

const BATCH = 512 << 10;
const EXCERPT = 300;

export type Judged = { matched: 'ok' | 'fail'; line: string } | { runaway: 'ok' | 'fail' };

/** The matcher's time limit is for one batch, so a fair pattern must not be handed megabytes at once. */
function batchesOf(text: string): string[] {
  const batches: string[] = [];
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf('\n', start + BATCH) + 1 || text.length;
    batches.push(text.slice(start, end));
    start = end;
  }
  return batches;
}

/** The part of a line around its match, redacted. */
export function excerpt(line: string, matchStart = 0): string {
  const from = line.length > EXCERPT ? Math.max(0, redact(line.slice(0, matchStart)).length - EXCERPT / 3) : 0;
  return `${from > 0 ? '…' : ''}${clip(redact(line).slice(from).trim().toWellFormed(), EXCERPT)}`;
}

/** Tries the fail pattern first, since it beats the ok pattern. */
export async function judgeText(machine: Machine, patterns: Spec, text: string): Promise<Judged | undefined> {
  const batches = batchesOf(text);
  for (const which of ['fail', 'ok'] as const) {
    const pattern = patterns[which];
    if (pattern === undefined) continue;
    for (const batch of batches) {
      const { lines, timedOut } = await matchLines(machine, pattern, batch, { keep: 1 });
      if (timedOut) return { runaway: which };
      if (lines[0]) return { matched: which, line: excerpt(lines[0].text, lines[0].start) };
    }
  }
  return undefined;
}

export function outcomeOf(judged: Judged): Observation {
  if ('runaway' in judged) return { progress: judged };
  const { matched, line } = judged;
  return { verdict: { taskState: matched === 'ok' ? 'succeeded' : 'failed', detail: verbatim(line), data: { line } } };
}
