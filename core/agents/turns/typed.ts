// Few hosts mark what was pasted into a prompt, so it is told from typing by its looks. In doubt it counts as pasted.

import { isAsking, passagesOf } from '../../contract/passages.ts';
import type { Turn } from '../../contract/turns.ts';

/** People seldom type more in one go. */
const LONGEST_PARAGRAPH = 1000;
const FENCED = /```.*?(?:```|$)/gs;
/** A quotation, a heading, a table, a shell prompt, a log line, a stack frame, a diff or code. */
const PASTED_LINE =
  /^(?:\s*[>|⎿│$#@<{}]|\s{4,}\S|\t|\s*at \S+.*[:(]|\s*\[[^\]]*\] |\d{4}-\d\d-\d\d[T ]\d|[=+-]{3} |(?:\w*Error|FAIL|ERROR|WARN\w*|panic|fatal)\b[: ]|\S+:\d+:)|[{}]\s*$/;
/** How tools label a message in lower case. */
const TOOL_MESSAGE =
  /^\s*(?:npm (?:warn|error|notice|ERR!)|(?:error|warning|warn|hint)(?: [A-Z]+\d+|\[\w+\])?:|\w+(?:Warning|Exception):|(?:报错|错误|警告)[:：])/;
const isPasted = (line: string) => PASTED_LINE.test(line) || TOOL_MESSAGE.test(line);
const LIST_ITEM = /^\s*(?:[-*•]|\d+[.)]) /;

/** The paragraphs up to the first that is pasted, and a short closing one after it. */
function typedPart(message: string): string {
  const paragraphs = message
    .replace(FENCED, '\n\n')
    .split(/\n\s*\n/)
    .filter((paragraph) => paragraph.trim());
  const typed: string[] = [];
  for (const [at, paragraph] of paragraphs.entries()) {
    const lines = paragraph.split(/\r?\n/);
    const pastedFrom = paragraph.length > LONGEST_PARAGRAPH ? 0 : lines.findIndex(isPasted);
    typed.push(pastedFrom < 0 ? paragraph : lines.slice(0, pastedFrom).join('\n'));
    const introduces =
      /[:：]\s*$/.test(paragraph) && !message.includes('```') && !LIST_ITEM.test(paragraphs[at + 1] ?? '');
    if (introduces) break;
    if (pastedFrom < 0) continue;
    const last = paragraphs.at(-1) ?? '';
    const isRemark = !last.trim().includes('\n') && last.length < LONGEST_PARAGRAPH / 3 && !isPasted(last);
    if (at < paragraphs.length - 1 && isRemark && !/^\s*#/.test(lines[pastedFrom] ?? '')) typed.push(last);
    break;
  }
  return typed.filter(Boolean).join('\n\n').trim();
}

/** The user's own words in a turn, one text for each time that they spoke. */
export function typedWords(turn: Pick<Turn, 'origin' | 'agentId' | 'prompt' | 'answer' | 'passages'>): string[] {
  if (turn.agentId !== null || turn.origin === 'program') return [];
  return passagesOf(turn)
    .filter((passage) => isAsking(passage) && passage.kind !== 'pasted' && !passage.picked)
    .filter(({ kind }) => kind !== 'prompt' || turn.origin === 'user')
    .map(({ text }) => typedPart(text))
    .filter(Boolean);
}
