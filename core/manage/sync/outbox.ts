// The records that have changed here, as lines. Triggers note them, so that their writers need not know of sync.
import { readTombstones } from '../../base/tombstones/tombstones.ts';
import { followsFile, stampNote } from '../../memory/notes/meeting.ts';
import { sealed } from '../../memory/notes/versions.ts';
import { learnedBy } from '../../memory/rules/rule-notes.ts';
import { redactedRow } from '../data/export-line.ts';
import { giveWay } from '../data/give-way.ts';
import { asNote } from '../data/merge-rows.ts';
import { type Row, rowsOf } from '../data/portable.ts';
import { type Project, travellingProject } from './projects.ts';
import { type MayTravel, type RecordLine, travelGate } from './records.ts';
import type { Round } from './round.ts';
import { isRecord, type Table } from './tables.ts';

const PER_WRITE = 200;

/** Fixes are learned from turns in the order in which they happened. */
const queuedOf = (table: Table) =>
  table === 'turns'
    ? `SELECT id FROM sync_outbox LEFT JOIN turns USING (id) WHERE kind = 'turns' ORDER BY started_at`
    : `SELECT id FROM sync_outbox WHERE kind = '${table}'`;

export class Outbox {
  readonly #round: Round;
  readonly #mayTravel: MayTravel;
  readonly #projects = new Map<string, Project | undefined>();
  /** An upgrade has not yet been through the older turns. */
  readonly #redactsTurns: boolean;
  /** Of the entries that were looked at. They leave the queue once the remote has the files. */
  readonly places: number[] = [];
  records = 0;

  constructor(round: Round) {
    this.#round = round;
    this.#mayTravel = travelGate(round.mio);
    this.#redactsTurns = round.mio.store.get('SELECT 1 FROM redaction_cursor') !== undefined;
  }

  async *lines(...tables: Table[]): AsyncGenerator<RecordLine> {
    const { mio, signal, progress } = this.#round;
    const { store } = mio;
    for (const table of tables) {
      const queued = store.all<{ id: string }>(queuedOf(table));
      for (let done = 0; done < queued.length; done += PER_WRITE) {
        progress({ message: 'Sending', done, total: queued.length });
        const batch = queued.slice(done, done + PER_WRITE);
        const rows = store.write([], () => batch.map(({ id }) => this.#take(table, id)));
        yield* rows.flatMap((row) => (row && this.#lineOf(table, row)) ?? []);
        await giveWay(store);
        signal.throwIfAborted();
      }
    }
  }

  #take(table: Table, id: string): Row | undefined {
    const { store } = this.#round.mio;
    if (table === 'notes') stampNote(store, id);
    const entry = store.get<{ place: number }>('SELECT place FROM sync_outbox WHERE kind = ? AND id = ?', table, id);
    if (entry) this.places.push(entry.place);
    const [row] = rowsOf(store, table, 'WHERE id = ?', id);
    return row;
  }

  #lineOf(table: Table, stored: Row): RecordLine | undefined {
    const { mio, link } = this.#round;
    const project = this.#projectOf(stored);
    // It may have been forgotten a moment ago, and not yet erased.
    const isForgotten = readTombstones(mio.machine).covers({ id: String(stored.id), time: mio.machine.now() });
    if (isForgotten || !this.#mayTravel(table, stored, project)) return undefined;
    if (table === 'notes' && (followsFile(asNote(stored)) || this.#evidenceStays(stored))) return undefined;
    const row = table === 'turns' && !this.#redactsTurns ? stored : redactedRow(stored);
    if (table === 'notes') Object.assign(row, sealed(asNote(row)), { fingerprint: null });
    if (isRecord(table)) {
      row.machine ??= link.name;
      this.records++;
    }
    return { table, row, ...(project && { project }) };
  }

  /** Without any of its evidence, a learned rule could not be reached elsewhere by forgetting its turn. */
  #evidenceStays(note: Row): boolean {
    if (!learnedBy(asNote(note))) return false;
    const sayings = [...rowsOf(this.#round.mio.store, 'sayings', 'WHERE rule_id = ?', String(note.id))];
    return sayings.length > 0 && !sayings.some((saying) => this.#mayTravel('sayings', saying, this.#projectOf(saying)));
  }

  #projectOf({ project_id: id }: Row): Project | undefined {
    if (typeof id !== 'string') return undefined;
    if (!this.#projects.has(id)) this.#projects.set(id, travellingProject(this.#round.mio.store, id));
    return this.#projects.get(id);
  }
}
