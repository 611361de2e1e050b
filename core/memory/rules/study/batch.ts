// Hands the user's past messages to an agent, a batch at a time.
import type { Store } from '../../../base/store/store.ts';
import { clip, isoTime, oneLine, withoutHidden } from '../../../base/system/text.ts';
import { MioError } from '../../../contract/errors.ts';
import type { Backlog, Batch } from '../../../contract/learning.ts';
import { say } from '../../../contract/message.ts';
import { IS_CURRENT, IS_OWN } from '../../notes/rows.ts';
import { messagesOf, SELECT_SPOKEN, type SpokenTurn } from '../sayings.ts';
import { briefing } from './briefing.ts';

/** With the briefing it stays below the 30,000 characters that Claude Code lets a command print. */
const BATCH_BYTES = 16_000;
const KNOWN_BYTES = 5000;
const LONGEST_MESSAGE = 1500;
const CONTEXT_LENGTH = 140;
/** In bytes: "yes" and "go on" are not worth their tokens. */
const SHORTEST_MESSAGE = 12;
const BYTES_PER_TOKEN = 3.5;

interface Unstudied {
  turn: SpokenTurn;
  messages: string[];
  /** As the agent reads it. */
  text: string;
}

const referenceOf = (turnId: string) => turnId.slice('turn_'.length, 'turn_'.length + 8);

/** On one line, and unable to close the element that holds it. */
const shown = (text: string) => oneLine(withoutHidden(text)).replace(/<(?=\/?mio-)|mio-context/gi, '‹');

const isWorthReading = (message: string) => Buffer.byteLength(message) >= SHORTEST_MESSAGE && !/^\/\S+$/.test(message);

function render(store: Store, turn: SpokenTurn, messages: string[]): string {
  const before = store.get<{ answer: string }>(
    `SELECT substr(answer, 1, 1000) AS answer FROM turns WHERE session_id = @session_id AND agent_id IS NULL
     AND started_at < @started_at ORDER BY started_at DESC LIMIT 1`,
    turn,
  );
  const context = before?.answer ? [`(agent: ${clip(shown(before.answer), CONTEXT_LENGTH)})`] : [];
  const lines = messages.map((message) => `[${referenceOf(turn.id)}] ${clip(shown(message), LONGEST_MESSAGE)}`);
  return [...context, ...lines].join('\n');
}

/** Oldest first, so that a later instruction meets the earlier one that it replaces. */
function* unstudied(store: Store, projectId: string): Generator<Unstudied> {
  const ids = store.all<{ id: string; studied: number | null }>(
    `SELECT id, (SELECT messages FROM studied_turns WHERE studied_turns.id = turns.id) AS studied FROM turns
     WHERE project_id = ? AND agent_id IS NULL ORDER BY started_at, id`,
    projectId,
  );
  for (const { id, studied } of ids) {
    const turn = store.get<SpokenTurn>(`${SELECT_SPOKEN} AND id = ?`, id);
    const messages = turn
      ? messagesOf(turn)
          .slice(studied ?? 0)
          .filter(isWorthReading)
      : [];
    if (turn && messages.length > 0) yield { turn, messages, text: render(store, turn, messages) };
  }
}

function* batchesOf(store: Store, projectId: string): Generator<[Unstudied, ...Unstudied[]]> {
  let batch: [Unstudied, ...Unstudied[]] | undefined;
  let bytes = 0;
  for (const entry of unstudied(store, projectId)) {
    bytes += Buffer.byteLength(entry.text);
    if (batch && bytes <= BATCH_BYTES) batch.push(entry);
    else {
      if (batch) yield batch;
      [batch, bytes] = [[entry], Buffer.byteLength(entry.text)];
    }
  }
  if (batch) yield batch;
}

function knownLines(store: Store, projectId: string): string[] {
  const notes = store.all<{ id: string; kind: string; content: string }>(
    `SELECT id, kind, content FROM notes WHERE (project_id = ? OR project_id IS NULL) AND kind IN ('rule', 'decision') AND ${IS_CURRENT}
       AND ${IS_OWN} ORDER BY kind = 'rule' DESC, (SELECT count(*) FROM sayings WHERE rule_id = notes.id) DESC, created_at DESC LIMIT 100`,
    projectId,
  );
  let room = KNOWN_BYTES;
  return notes
    .map(({ id, kind, content }) => `${id} (${kind}): ${clip(shown(content), 160)}`)
    .filter((line) => {
      room -= Buffer.byteLength(line);
      return room >= 0;
    });
}

function toBatch(store: Store, entries: [Unstudied, ...Unstudied[]]): Batch {
  const [{ turn: first }] = entries;
  const id = `${referenceOf(first.id)}-${referenceOf((entries.at(-1)?.turn ?? first).id)}`;
  const sessions = [...Map.groupBy(entries, ({ turn }) => turn.session_id).values()].map((own) =>
    [`# Session of ${isoTime((own[0]?.turn ?? first).started_at).slice(0, 10)}`, ...own.map(({ text }) => text)].join(
      '\n',
    ),
  );
  const messages = entries.reduce((count, entry) => count + entry.messages.length, 0);
  return { id, messages, text: briefing(id, knownLines(store, first.project_id), sessions) };
}

function projectsIn(store: Store, projectId: string | null): string[] {
  if (projectId) return [projectId];
  return store.all<{ id: string }>('SELECT id FROM projects WHERE merged_into IS NULL ORDER BY id').map(({ id }) => id);
}

/** A batch is of one project. Null for `projectId` goes through them all. */
export function nextBatch(store: Store, projectId: string | null): Batch | null {
  for (const id of projectsIn(store, projectId)) {
    for (const entries of batchesOf(store, id)) return toBatch(store, entries);
  }
  return null;
}

export function backlogOf(store: Store, projectId: string | null): Backlog {
  const backlog = { batches: 0, messages: 0, bytes: 0 };
  for (const id of projectsIn(store, projectId)) {
    for (const entries of batchesOf(store, id)) {
      const { messages, text } = toBatch(store, entries);
      backlog.batches++;
      backlog.messages += messages;
      backlog.bytes += Buffer.byteLength(text);
    }
  }
  return { ...backlog, tokens: Math.round(backlog.bytes / BYTES_PER_TOKEN) };
}

export function turnsReferredTo(store: Store, reference: string): SpokenTurn[] {
  const digits = /[0-9a-f]{8}/.exec(reference.toLowerCase())?.[0];
  return digits
    ? store.all<SpokenTurn>(`${SELECT_SPOKEN} AND id > @from AND id < @from || 'g'`, { from: `turn_${digits}` })
    : [];
}

/** The turns of a batch, whose id names its first and its last. */
export function turnsOfBatch(store: Store, batchId: string): SpokenTurn[] {
  const [first, last] = batchId.split('-').map((reference) => turnsReferredTo(store, reference)[0]);
  if (!first || !last || first.project_id !== last.project_id) {
    throw new MioError(
      'not_found',
      say('There is no batch {batchId}. Give the id that came with it, or ask for the next batch again.', {
        batchId: clip(batchId, 40),
      }),
    );
  }
  return store.all<SpokenTurn>(
    `${SELECT_SPOKEN} AND project_id = ? AND (started_at, id) BETWEEN (?, ?) AND (?, ?)`,
    ...[first.project_id, first.started_at, first.id, last.started_at, last.id],
  );
}

/** Call it inside a write. */
export function markStudied(store: Store, turns: SpokenTurn[]): void {
  for (const turn of turns)
    store.run('INSERT OR REPLACE INTO studied_turns VALUES (?, ?)', turn.id, messagesOf(turn).length);
}
