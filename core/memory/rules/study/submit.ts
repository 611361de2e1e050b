// Takes an agent's findings, as far as the user's own words bear them out.
import { redact } from '../../../base/redaction/redact.ts';
import type { Mio } from '../../../base/store/mio.ts';
import type { Store } from '../../../base/store/store.ts';
import { derivedId } from '../../../base/system/ids.ts';
import { clip, oneLine } from '../../../base/system/text.ts';
import type { Submitted } from '../../../contract/learning.ts';
import type { ParsedInput } from '../../../contract/operations.ts';
import { changeNotes } from '../../notes/changes.ts';
import { storedCues, storedPaths } from '../../notes/fields.ts';
import { IS_CURRENT, IS_OWN, type NoteRow, noteRow, SELECT_NOTES } from '../../notes/rows.ts';
import { supersedeNotes } from '../../notes/supersede.ts';
import { annotateNote } from '../../notes/writes.ts';
import { fingerprint } from '../../terms/similarity.ts';
import { commandsOf, createRule, isForgotten, learnedBy, markWorded, type Wording } from '../rule-notes.ts';
import { messagesOf, type Saying, SELECT_SPOKEN, type SpokenTurn, sayingsOf, sourceColumns } from '../sayings.ts';
import { addsDetail, covers } from '../words/detail.ts';
import { gistOf, sameness } from '../words/gist.ts';
import { markStudied, turnsOfBatch, turnsReferredTo } from './batch.ts';

type Finding = ParsedInput<'learn.submit'>['rules'][number];

/** What became of one finding. */
type Taken = { [Fate in keyof Submitted]?: Submitted[Fate][number] | undefined };

interface Citation {
  turn: SpokenTurn;
  /** As the user typed it. */
  quote: string;
}

/** In bytes. A word or two stands in any message, and proves nothing. */
const SHORTEST_QUOTE = 8;
const SURELY_SAME = 0.8;

/** Finds a quote whatever became of its case, spacing and punctuation, and of nothing else. */
function quotePattern(quote: string): RegExp | undefined {
  const words = quote.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  if (Buffer.byteLength(words.join(' ')) < SHORTEST_QUOTE) return undefined;
  return new RegExp(`[("'\`.]?${words.join('[^\\p{L}\\p{N}\\p{M}]*')}[)"'\`?]*`, 'iu');
}

/** In the message that was named, or else in the rest of its session. */
function cite(store: Store, projectId: string, { message, quote }: Finding['quotes'][number]): Citation[] {
  const named = turnsReferredTo(store, message).find((turn) => turn.project_id === projectId);
  const pattern = quotePattern(quote);
  if (!named || !pattern) return [];
  for (const turn of [named, ...store.all<SpokenTurn>(`${SELECT_SPOKEN} AND session_id = ?`, named.session_id)]) {
    const found = messagesOf(turn).flatMap((text) => pattern.exec(text) ?? [])[0];
    if (found) return [{ turn, quote: oneLine(found) }];
  }
  return [];
}

/** What Mio has of the same words already: from its own reading, or dismissed. */
function overlapping(store: Store, citations: Citation[]): Saying[] {
  return citations.flatMap(({ turn, quote }) =>
    store
      .all<Saying>("SELECT * FROM sayings WHERE turn_id = ? AND (force != 'cited' OR dismissed)", turn.id)
      .filter((saying) => saying.quote.includes(quote) || quote.includes(saying.quote)),
  );
}

function knownNote(store: Store, projectId: string, id: string | null | undefined): NoteRow | undefined {
  const note = id ? noteRow(store, id) : undefined;
  return note && (note.project_id ?? projectId) === projectId && /^(?:rule|decision)$/.test(note.kind)
    ? note
    : undefined;
}

function noteSaying(store: Store, projectId: string, text: string): NoteRow | undefined {
  const gist = gistOf(text);
  const sql = `${SELECT_NOTES} WHERE (project_id = ? OR project_id IS NULL) AND kind IN ('rule', 'decision') AND superseded_by IS NULL`;
  return store
    .all<NoteRow>(sql, projectId)
    .find(
      ({ content }) =>
        fingerprint(content) === fingerprint(text) || sameness(gist, gistOf(content.slice(0, 1000))) >= SURELY_SAME,
    );
}

function addCitation({ store }: Mio, ruleId: string, { turn, quote }: Citation): Saying {
  const id = derivedId('said', turn.id, quote, ruleId);
  const own = { id, rule_id: ruleId, quote, occasion: derivedId('occasion', turn.id), decisions: 1 };
  const saying: Saying = { ...sourceColumns(turn), ...own, force: 'cited' };
  store.insertNew('sayings', saying);
  return saying;
}

/** The agent's words replace the user's passing ones, which do not stand alone, and its own earlier ones that said less. */
function takesWording(store: Store, note: NoteRow, content: string): boolean {
  const isUnedited = sayingsOf(store, note.id).some(({ worded }) => worded === fingerprint(note.content));
  const saysMore = learnedBy(note) === 'agent' && covers(content, note.content) && addsDetail(content, note.content);
  return isUnedited && (learnedBy(note) === 'words' || saysMore);
}

/** A finding that says more than a note whose words must stay stands beside it. */
function canAbsorb(store: Store, note: NoteRow, content: string): boolean {
  return note.archived_at !== null || takesWording(store, note, content) || !addsDetail(content, note.content);
}

function improve(
  mio: Mio,
  note: NoteRow,
  sources: Saying[],
  { content, cues = [], paths = [], commands = [] }: Wording,
): void {
  if (!takesWording(mio.store, note, content)) return;
  changeNotes(mio, [note.id], () => ({
    content,
    cues: storedCues(cues.length > 0 ? cues : JSON.parse(note.cues)),
    paths: storedPaths([...JSON.parse(note.paths), ...paths], null),
  }));
  annotateNote(mio, note.id, { learnedBy: 'agent', commands: [...new Set([...commandsOf(note), ...commands])] });
  markWorded(mio.store, sources, content);
}

function toWording({ text, kind, cues, paths, commands }: Finding): Wording {
  return {
    content: redact(oneLine(text)),
    kind,
    cues: cues ?? [],
    paths: paths ?? [],
    commands: (commands ?? []).map(redact),
  };
}

function take(mio: Mio, projectId: string, finding: Finding): Taken {
  const { store } = mio;
  const wording = toWording(finding);
  const refuse = (reason: string) => ({ refused: { text: clip(wording.content, 200), reason } });
  const citations = finding.quotes.flatMap((quote) => cite(store, projectId, quote));
  const [first] = citations;
  if (!first) return refuse("None of its quotes stands in the user's messages of that session.");
  const heard = overlapping(store, citations);
  const replaced = knownNote(store, projectId, finding.supersedes);
  const heardRule = heard
    .flatMap(({ rule_id }) => noteRow(store, rule_id) ?? [])
    .find((note) => learnedBy(note) === 'words');
  const existing = [
    knownNote(store, projectId, finding.sameAs),
    heardRule,
    noteSaying(store, projectId, wording.content),
  ].find((note) => note && note.id !== replaced?.id && canAbsorb(store, note, wording.content));
  const id = existing?.id ?? derivedId('mem', first.turn.id, first.quote, fingerprint(wording.content));
  if (heard.some(({ dismissed }) => dismissed) || existing?.archived_at || isForgotten(mio, id))
    return refuse('The user has dismissed it.');

  const source = addCitation(mio, id, first);
  const others = citations.slice(1).map((citation) => addCitation(mio, id, citation));
  for (const saying of heard.filter(({ rule_id }) => !noteRow(store, rule_id))) {
    store.run('UPDATE sayings SET rule_id = ?, decisions = decisions + 1 WHERE id = ?', id, saying.id);
  }
  if (existing) improve(mio, existing, [source, ...others], wording);
  else createRule(mio, [source, ...others], wording, 'agent');
  const isCurrent = store.get(`SELECT 1 FROM notes WHERE id = ? AND ${IS_CURRENT} AND ${IS_OWN}`, id);
  const superseded = replaced && !replaced.pinned && isCurrent ? { id: replaced.id, by: id } : undefined;
  if (superseded) supersedeNotes(mio, [superseded.id], id);
  return {
    superseded,
    [existing ? 'merged' : 'added']: { id, content: noteRow(store, id)?.content ?? wording.content },
  };
}

export function submitFindings(mio: Mio, { batch, rules }: ParsedInput<'learn.submit'>): Submitted {
  const { store } = mio;
  return store.write('memory', () => {
    const turns = turnsOfBatch(store, batch);
    const taken = rules.map((finding) => take(mio, turns[0]?.project_id ?? '', finding));
    markStudied(store, turns);
    return {
      added: taken.flatMap(({ added }) => added ?? []),
      merged: taken.flatMap(({ merged }) => merged ?? []),
      superseded: taken.flatMap(({ superseded }) => superseded ?? []),
      refused: taken.flatMap(({ refused }) => refused ?? []),
    };
  });
}
