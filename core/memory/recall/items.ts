// How each type of record reads when it arrives unasked.

import type { TurnRow } from '../../agents/turns/rows.ts';
import type { Store } from '../../base/store/store.ts';
import { clip, isoTime } from '../../base/system/text.ts';
import type { Message } from '../../contract/message.ts';
import { withoutRoots } from '../notes/fields.ts';
import { isRepositoryNote, type NoteRow } from '../notes/rows.ts';
import type { Recalled } from '../recall-log/log.ts';
import { excerpt } from '../search/excerpt.ts';
import { changedEdits, changedMentions, projectRoots } from '../search/freshness.ts';
import { labelled, type Quoting, quotesOf } from '../search/passages.ts';
import { clipBytes, quoted } from './wrap.ts';

export interface Item extends Recalled {
  /** Its source in brackets, then its text. */
  line: string;
}

const NOTE_BYTES = 520;
const PROMPT_SIZE = 140;
const FINDING_SIZE = 520;

export function itemLine(facts: (string | null | false | undefined)[], text: string, changed: string[]): string {
  const source = facts.flatMap((fact) => (fact ? [clip(fact, 60).replace(/[[\]]/g, '')] : [])).join(', ');
  const staleness = changed.length > 0 ? ` (changed since: ${clip(changed.slice(0, 3).join(', '), 120)})` : '';
  return quoted(`[${source}] ${text}${staleness}`);
}

function origin(host: string | null, branch: string | null, time: string): (string | null)[] {
  return [host, branch && `branch ${branch}`, time.slice(0, 10)];
}

export function noteItem(store: Store, note: NoteRow, reason: Message, outdatedBy?: string): Item {
  const facts = [
    `${note.pinned ? 'pinned ' : ''}${note.kind}`,
    note.id,
    isRepositoryNote(note.id) && "the repository's",
    note.project_id === null && 'every project',
    ...origin(note.host, note.branch, isoTime(note.created_at)),
    outdatedBy && `probably outdated by ${outdatedBy}`,
  ];
  const text = clipBytes(quoted(note.content.slice(0, 4 * NOTE_BYTES)), NOTE_BYTES);
  const changed = changedMentions(projectRoots(store, note.project_id), note);
  return { id: note.id, type: 'note', reason, line: itemLine(facts, text, changed) };
}

export function turnItem(
  store: Store,
  turn: TurnRow,
  reason: Message,
  sought: Pick<Quoting, 'match' | 'scores'>,
): Item {
  const roots = projectRoots(store, turn.project_id);
  const shorten = (text: string) => withoutRoots(text, roots);
  const facts = [
    'earlier turn',
    turn.id,
    ...origin(turn.host, turn.branch, isoTime(turn.started_at)),
    turn.verification !== 'unchecked' && `checks ${turn.verification}`,
  ];
  const asked = clipBytes(excerpt(shorten(turn.prompt), sought.match, PROMPT_SIZE), PROMPT_SIZE + 40);
  const findings = quotesOf(turn, { ...sought, size: FINDING_SIZE, shorten, findingsOnly: true }).map((quote) =>
    quote.kind === 'answer' ? `Answered: ${quote.text}` : `· ${labelled(quote)}`,
  );
  const text = `Asked: ${asked} ${clipBytes(findings.join(' '), FINDING_SIZE + 80)}`;
  const changed = changedEdits(roots, turn.cwd, JSON.parse(turn.files), turn.ended_at ?? turn.updated_at);
  return { id: turn.id, type: 'turn', reason, line: itemLine(facts, text, changed) };
}
