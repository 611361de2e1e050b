import { termsOf } from '../terms/terms.ts';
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

const DEPARTURE = new RegExp(DEPARTURES.join('|'), 'gi');
/** Spares most notes the closer look. */
const TELLS_OF_CHANGE = /mov|switch|migrat|no longer|stopped|replace|now|从|不再|弃用/i;

/** The terms of what a text says was given up, as in "moved the queue from Redis to SQS". */
function abandoned(text: string): string[] {
  return [...text.slice(0, 2000).matchAll(DEPARTURE)].flatMap((found) =>
    /\b(?:not|never|n't|if)\W+(?:\w+ )?$/i.test(text.slice(Math.max(0, found.index - 20), found.index))
      ? []
      : termsOf(found.slice(1).join(' ')).slice(-1),
  );
}

const SUBJECT = '(?:[Tt]he |[Oo]ur )?((?:[\\w-]+ )?[\\w-]+)';
const PROPER_NAME = '([A-Z][\\w.+#-]*)';
const ARRIVAL = new RegExp(
  `(?:\\b(?:[Mm]oved|[Ss]witched|[Mm]igrated) ${SUBJECT} to|^${SUBJECT} (?:is now|now uses|(?:has )?moved to)(?: on)?) ${PROPER_NAME}`,
);
const STATEMENT = new RegExp(`^${SUBJECT} (?:is|uses|runs)(?: on)? ${PROPER_NAME}`);

/** Whether two texts name different things for one subject: "the queue is Redis", then "moved the queue to SQS". */
function reassigns(older: string, newer: string): boolean {
  const [, before = '', oldName] = STATEMENT.exec(older) ?? [];
  const [, moved, leading, newName = ''] = ARRIVAL.exec(newer.slice(0, 2000)) ?? [];
  const subject = termsOf(moved ?? leading ?? '').join();
  return (
    Boolean(oldName && subject) && termsOf(before).join() === subject && !older.includes(newName.replace(/\.$/, ''))
  );
}

function givesUp(older: string, newer: string): boolean {
  const gone = abandoned(newer);
  if (gone.length === 0 || abandoned(older).some((term) => gone.includes(term))) return false;
  const terms = new Set(termsOf(older));
  const subject = termsOf(newer).filter((term) => !gone.includes(term) && term !== 'use' && term !== 'now');
  return gone.some((term) => terms.has(term)) && subject.some((term) => terms.has(term));
}

/**
 * Pairs each of these notes with a newer one that gave up what it names, on the same subject. Agents seldom say which
 * note they supersede. This is a guess, so it only marks and orders results, and is never stored.
 */
export function outdatedNotes(notes: NoteRow[]): Map<string, NoteRow> {
  const result = new Map<string, NoteRow>();
  const oldestFirst = notes
    .filter((note) => !note.superseded_by)
    .sort((left, right) => left.created_at - right.created_at || left.seq - right.seq);
  oldestFirst.forEach((newer, at) => {
    if (!TELLS_OF_CHANGE.test(newer.content)) return;
    for (const older of oldestFirst.slice(0, at)) {
      if (older.project_id !== newer.project_id || older.seq === newer.seq) continue;
      if (givesUp(older.content, newer.content) || reassigns(older.content, newer.content)) result.set(older.id, newer);
    }
  });
  return result;
}
