// How the user's rules reach an agent. Hooks load this file, so nothing here may import zod.

import type { TurnRow } from '../../agents/turns/rows.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { isoTime } from '../../base/system/text.ts';
import { toHostName } from '../../contract/host-names.ts';
import { type Message, say, verbatim } from '../../contract/message.ts';
import { isRepositoryNote, type NoteRow, noteRow } from '../notes/rows.ts';
import { logInjection } from '../recall-log/log.ts';
import { nextTurn, objectionIn, rulesAgainst } from '../rules/corrections.ts';
import { instructionFile, saidIn } from '../rules/instruction-files.ts';
import { commandsOf } from '../rules/rule-notes.ts';
import { sessionsOf } from '../rules/sayings.ts';
import { mayTeach } from '../rules/words/instructions.ts';
import { isRunBy } from '../rules/words/subjects.ts';
import { currentNotes } from './current-notes.ts';
import { type Audience, type Listener, listenerOf } from './delivery.ts';
import { isTiedTo } from './globs.ts';
import { type Item, itemLine } from './items.ts';
import { clipBytes, quoted } from './wrap.ts';

const MAX_RULES = 500;
const MAX_STARTING = 8;
const MAX_PER_COMMAND = 3;
const RULE_BYTES = 360;
const MAX_REQUESTS = 2;

/** Not in the usual wrapper, which says that what it holds is no instruction. */
const REQUEST_TO_RECORD = `<mio-context>
If the user has just corrected you in a way that will hold for later tasks, save it with Mio's memory_record: kind "rule", one sentence.
</mio-context>`;

function ruleItem(store: Store, rule: NoteRow, reason: Message): Item {
  const sessions = sessionsOf(store, rule.id);
  const facts = [
    sessions > 0 ? "the user's rule" : 'rule',
    rule.id,
    isRepositoryNote(rule.id) && "the repository's",
    rule.project_id === null && 'every project',
    sessions > 1 ? `said in ${sessions} sessions` : isoTime(rule.created_at).slice(0, 10),
  ];
  const text = clipBytes(quoted(rule.content.slice(0, 4 * RULE_BYTES)), RULE_BYTES);
  return { id: rule.id, type: 'note', reason, line: itemLine(facts, text, []) };
}

/** Answers whether the listener needs a rule, which it does not if its host loads a file that gives it. */
function needsOf({ host, place: { root } }: Listener): (rule: NoteRow) => boolean {
  const name = toHostName(host ?? '');
  const isSaid = saidIn(root, name && root ? instructionFile(name, root) : undefined);
  return (rule) => !isSaid(rule.content);
}

const rulesFor = (store: Store, to: Listener) => currentNotes(store, to, "kind = 'rule'", MAX_RULES);

/** The most repeated first. Of those that were said once, the ones that no file or command will bring up come first. */
export function startingRules(store: Store, to: Listener): Item[] {
  const isNeeded = needsOf(to);
  const ranked = rulesFor(store, to)
    .map((rule) => ({ rule, sessions: Math.max(1, sessionsOf(store, rule.id)), isTied: rule.paths !== '[]' }))
    .sort((left, right) => right.sessions - left.sessions || Number(left.isTied) - Number(right.isTied));
  return Iterator.from(ranked)
    .filter(({ rule }) => isNeeded(rule))
    .take(MAX_STARTING)
    .map(({ rule, sessions }) =>
      ruleItem(store, rule, sessions > 1 ? say('said in {sessions} sessions', { sessions }) : say('a standing rule')),
    )
    .toArray();
}

function correctionsOf(store: Store, item: Item, isNeeded: (rule: NoteRow) => boolean): Item[] {
  const turn = store.get<TurnRow>(
    'SELECT session_id, project_id, started_at, files FROM turns WHERE id IN (@id, (SELECT turn_id FROM fixes WHERE id = @id))',
    item,
  );
  if (!turn) return [item];
  const reason = say('corrects {id}', { id: item.id });
  // What a rule has since forbidden is no example to follow.
  const rules = rulesAgainst(store, turn, isTiedTo);
  if (rules.length > 0) return rules.filter(isNeeded).map((rule) => ruleItem(store, rule, reason));
  const next = nextTurn(store, turn);
  const objection = next && objectionIn(next);
  if (!objection) return [item];
  const text = clipBytes(quoted(objection), RULE_BYTES);
  const line = itemLine(["the user's correction of the next item", next.id], text, []);
  return [{ id: next.id, type: 'turn', reason, line }, item];
}

/** Puts what the user said against a turn before it, and leaves out the rules that the host has from the project. */
export function heedingRules(store: Store, to: Listener, items: Item[]): Item[] {
  const isNeeded = needsOf(to);
  return items.flatMap((item) => {
    if (item.type !== 'note') return correctionsOf(store, item, isNeeded);
    const note = noteRow(store, item.id);
    if (note?.kind !== 'rule') return [item];
    return isNeeded(note) ? [ruleItem(store, note, item.reason ?? verbatim(''))] : [];
  });
}

/** The rules about a command line that an agent is about to run, or has run. */
export function commandRules(store: Store, to: Listener, line: string): Item[] {
  const isNeeded = needsOf(to);
  const items = rulesFor(store, to).flatMap((rule) => {
    const command = commandsOf(rule).find((candidate) => isRunBy(line, candidate));
    return command && isNeeded(rule) ? [ruleItem(store, rule, say('about {command}', { command }))] : [];
  });
  return items.slice(0, MAX_PER_COMMAND);
}

/** Asks the agent to record a correction, which it can put better than Mio can. */
export function correctionContext(mio: Mio, audience: Audience, prompt: string): string | null {
  const { store } = mio;
  const to = mayTeach(prompt) && listenerOf(mio, audience);
  if (!to) return null;
  return store.write('injections', () => {
    const sql = "SELECT count(*) AS n FROM injections WHERE session_id = ? AND trigger = 'correction'";
    if ((store.get<{ n: number }>(sql, to.sessionId)?.n ?? 0) >= MAX_REQUESTS) return null;
    logInjection(mio, to, 'correction', Buffer.byteLength(REQUEST_TO_RECORD), []);
    return REQUEST_TO_RECORD;
  });
}
