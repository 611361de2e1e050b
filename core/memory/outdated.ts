import { termsOf } from '../search/terms.ts';
import type { NoteRow } from './rows.ts';

const NAME = '((?:the |our )?[\\w.+#/-]{2,40})';
const DEPARTURES = [
  `\\b(?:mov|switch|migrat)(?:e|ed|ing)?\\b[^.;\\n]{0,60}?\\b(?:from|off) ${NAME}`,
  `\\b(?:no longer|stopped) us(?:e|es|ing) ${NAME}`,
  `\\breplaced ${NAME} with\\b`,
  `\\breplaces ${NAME}`,
  `\\bnow\\b[^.;\\n]{0,60}?\\b(?:instead of|not) ${NAME}`,
  '(?:从|不再使用|不再用|弃用) ?([\\w.+#/-]{2,40})(?= ?(?:迁移|切换|改为|改成|[，。]|$))',
];

let departure: RegExp | undefined;

/** The terms of what a text says was given up, as in "moved the queue from Redis to SQS". */
function abandoned(text: string): string[] {
  departure ??= new RegExp(DEPARTURES.join('|'), 'gi');
  return [...text.slice(0, 2000).matchAll(departure)].flatMap((found) =>
    /\b(?:not|never|n't|if)\W+(?:\w+ )?$/i.test(text.slice(Math.max(0, found.index - 20), found.index))
      ? []
      : termsOf(found.slice(1).join(' ')).slice(-1),
  );
}

/**
 * Pairs each of these notes with a newer one that gave up what it names, on the same subject. Agents seldom say which
 * note they supersede. This is a guess, so it only marks and orders results, and is never stored.
 */
export function outdatedNotes(notes: NoteRow[]): Map<string, NoteRow> {
  const result = new Map<string, NoteRow>();
  for (const newer of notes) {
    const gone = newer.superseded_by ? [] : abandoned(newer.content);
    if (gone.length === 0) continue;
    const subject = termsOf(newer.content).filter((term) => !gone.includes(term) && term !== 'use' && term !== 'now');
    for (const older of notes) {
      const isOlder = (older.created_at - newer.created_at || older.seq - newer.seq) < 0;
      if (!isOlder || older.superseded_by || older.project_id !== newer.project_id) continue;
      const terms = new Set(termsOf(older.content));
      const agrees = abandoned(older.content).some((term) => gone.includes(term));
      if (!agrees && gone.some((term) => terms.has(term)) && subject.some((term) => terms.has(term))) {
        result.set(older.id, newer);
      }
    }
  }
  return result;
}
