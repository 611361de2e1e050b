// Another home's rows on their way into the store, by an import or a sync. Call `take` inside a write.
import type { keepsOut } from '../../base/kept-out/gate.ts';
import type { Mio } from '../../base/store/mio.ts';
import { isEdited } from '../../memory/note-files/host-notes.ts';
import { eraseNotes } from '../../memory/notes/erase.ts';
import { breakRing, foldTwins, followTwins } from '../../memory/notes/meeting.ts';
import type { StoredNote } from '../../memory/notes/versions.ts';
import { closeGap } from '../../memory/observer/gaps.ts';
import { leaveGap } from '../../memory/observer/turn-indexing.ts';
import { dismissForgotten, dropStraySayings } from '../../memory/rules/forget.ts';
import { followTwinRules } from '../../memory/rules/twins.ts';
import type { SaidTerms } from '../../memory/terms/text.ts';
import { markUnfinished, RECORD_TOPICS } from './erase.ts';
import { termsOfTurn } from './export-line.ts';
import { resumeForgetting } from './forgetting.ts';
import { inSlices, type Steps } from './give-way.ts';
import { createMerger, type Merger, type Source } from './merge-rows.ts';
import type { Row } from './portable.ts';

/** `added` is for a turn that was not here; any other row that brings something new has `changed` the store. */
export type Fate = 'added' | 'changed' | 'known' | 'forgotten' | 'kept-out';

interface Gates {
  keepsOut: ReturnType<typeof keepsOut>;
  isForgotten(table: string, row: Row, localProjectId: string | null): boolean;
}

/** The notes that this one names as its successor, or has inherited from. */
function notesNamedBy(row: Row): string[] {
  const bequests: { from: string }[] = JSON.parse(String(row.inherited ?? '[]'));
  return [...bequests.map(({ from }) => from), ...(row.superseded_by ? [String(row.superseded_by)] : [])];
}

export class Intake {
  readonly #mio: Mio;
  readonly #source: Source;
  readonly #gates: Gates;
  readonly #notes = new Set<string>();
  readonly #forgottenNotes = new Set<string>();
  readonly #terms = new WeakMap<Row, SaidTerms>();
  /** Since `dropForgotten` last ran: the forgotten notes that were met, and whether a saying came without its turn. */
  #met = { notes: new Set<string>(), hasStrays: false };
  #hasChanged = false;
  readonly merger: Merger;

  constructor(mio: Mio, source: Source, gates: Gates) {
    this.#mio = mio;
    this.#source = source;
    this.#gates = gates;
    this.merger = createMerger(mio, source);
  }

  /** Makes the search terms of a new turn beforehand, unless they are given. */
  prepare(table: string, row: Row, said?: SaidTerms): void {
    if (table === 'turns' && (said || !this.#hasTurn(String(row.id)))) this.#terms.set(row, said ?? termsOfTurn(row));
  }

  take(table: string, row: Row): Fate {
    const projectId = row.project_id ? (this.merger.localProject(row.project_id) ?? null) : null;
    // A saying of a forgotten turn comes in, so that in leaving again it takes its rule along.
    const isForgotten = table !== 'sayings' && this.#gates.isForgotten(table, row, projectId);
    if (table === 'turns') return this.#takeTurn(row, projectId, isForgotten);
    if (table === 'notes' && !isForgotten && this.#isKeptOutMemory(row, projectId)) return 'kept-out';
    if (table === 'notes') this.#noteArrival(row, isForgotten);
    if (table === 'sayings' && !this.#hasTurn(String(row.turn_id))) this.#met.hasStrays = true;
    return isForgotten ? 'forgotten' : this.#merge(table, row);
  }

  /** Takes out of the latest rows what they have from forgotten records. A rule must have come with all its sayings. */
  dropForgotten(): void {
    const { notes, hasStrays } = this.#met;
    this.#met = { notes: new Set(), hasStrays: false };
    this.#dropInherited(notes);
    if (hasStrays) this.#dropStrays();
  }

  /** Puts right what only shows once all has arrived. An earlier version of a note would mislead it. */
  async finish(): Promise<void> {
    await inSlices(this.#mio, RECORD_TOPICS, this.#finishing());
    await resumeForgetting(this.#mio);
  }

  *#finishing(): Steps {
    const mio = this.#mio;
    this.#dropInherited(this.#forgottenNotes);
    const areStrangers = (note: StoredNote, other: StoredNote) =>
      this.#source === 'sync' ? note.machine !== other.machine : !this.#notes.has(other.id);
    for (const id of this.#notes) yield foldTwins(mio, id, areStrangers);
    followTwins(mio);
    followTwinRules(mio.store);
    for (const id of this.#notes) yield breakRing(mio, id);
    this.#dropStrays();
  }

  #dropInherited(forgotten: Set<string>): void {
    const mio = this.#mio;
    const absent = [...forgotten].filter((id) => !mio.store.get('SELECT 1 FROM notes WHERE id = ?', id));
    eraseNotes(mio, absent);
    dismissForgotten(mio, absent);
    if (absent.length > 0 && this.#hasChanged) markUnfinished(mio.store);
  }

  #dropStrays(): void {
    const mio = this.#mio;
    followTwinRules(mio.store);
    if (dropStraySayings(mio)) markUnfinished(mio.store);
  }

  #hasTurn(id: string): boolean {
    return this.#mio.store.get('SELECT 1 FROM turns WHERE id = ?', id) !== undefined;
  }

  #merge(table: string, row: Row): 'changed' | 'known' {
    if (!this.merger.merge(table, row, { said: this.#terms.get(row) })) return 'known';
    this.#hasChanged = true;
    return 'changed';
  }

  /** What a host wrote into its own memory passes the same choices as its turns. */
  #isKeptOutMemory(row: Row, projectId: string | null): boolean {
    if (!row.host || !row.extra || isEdited({ extra: String(row.extra), content: String(row.content) })) return false;
    if (this.#mio.store.get('SELECT 1 FROM notes WHERE id = ?', String(row.id))) return false;
    const time = Number(row.created_at);
    const host = String(row.host);
    return this.#gates.keepsOut({ host, project_id: projectId, cwd: null, started_at: time, ended_at: time });
  }

  #noteArrival(row: Row, isForgotten: boolean): void {
    const forgotten = notesNamedBy(row).filter((id) => this.#gates.isForgotten('notes', { id }, null));
    if (isForgotten) forgotten.push(String(row.id));
    else this.#notes.add(String(row.id));
    for (const id of forgotten) {
      this.#forgottenNotes.add(id);
      this.#met.notes.add(id);
    }
  }

  #takeTurn(row: Row, projectId: string | null, isForgotten: boolean): Fate {
    const { store } = this.#mio;
    const id = String(row.id);
    const isKeptOut = this.#gates.keepsOut({
      host: String(row.host),
      project_id: projectId,
      cwd: typeof row.cwd === 'string' ? row.cwd : null,
      started_at: Number(row.started_at),
      ended_at: Number(row.ended_at ?? row.started_at),
    });
    if (this.#hasTurn(id)) return isForgotten || isKeptOut ? 'known' : this.#merge('turns', row);
    if (isForgotten || isKeptOut) {
      const agentId = row.agent_id ? String(row.agent_id) : null;
      leaveGap(this.#mio, { id, session_id: String(row.session_id), agent_id: agentId });
      return isForgotten ? 'forgotten' : 'kept-out';
    }
    closeGap(store, id);
    this.#merge('turns', row);
    return 'added';
  }
}
