import { z } from 'zod';
import { changeKeptOut } from '../../base/kept-out/choices.ts';
import { syncKeptOut } from '../../base/kept-out/copy.ts';
import { keepsOut } from '../../base/kept-out/gate.ts';
import { takeKeptOut } from '../../base/kept-out/snapshot.ts';
import type { Call } from '../../base/operations/handlers.ts';
import { validate } from '../../base/operations/validate.ts';
import { DEFAULT_SETTINGS } from '../../base/settings/settings.ts';
import { extraFields } from '../../base/store/extra-fields.ts';
import type { Mio } from '../../base/store/mio.ts';
import { readTombstones, type Tombstone, type Tombstones } from '../../base/tombstones/tombstones.ts';
import type { ImportReport } from '../../contract/data.ts';
import type { Message, Unworded } from '../../contract/message.ts';
import { notesWithRivals } from '../../memory/notes/rivals.ts';
import { learnedBy } from '../../memory/rules/rule-notes.ts';
import { adoptTombstones, recordsCovered } from './erase.ts';
import { type Entry, readExport } from './export-file.ts';
import { takeSetting } from './import-settings.ts';
import { Intake } from './intake.ts';
import { markImported, PORTABLE_SETTINGS, RECORD_TABLES, type Row, twinsIn } from './portable.ts';
import { type LineTaker, takeLines } from './take-lines.ts';

const MAX_PROBLEMS_LISTED = 100;

const tombstoneSchema = () =>
  z.union([
    z.object({ type: z.enum(['record', 'session', 'project']), id: z.string(), at: z.number() }),
    z.object({ type: z.literal('expired'), id: z.literal('turns'), at: z.number() }),
  ]);

/** One export on its way into the store. */
class Import implements LineTaker<Entry> {
  readonly #mio: Mio;
  readonly #name: string;
  readonly #intake: Intake;
  readonly #isNewHome: boolean;
  readonly #tombstoneSchema = tombstoneSchema();
  readonly #tombstones = new Map<string, Tombstone>();
  readonly #changedNotes = new Set<string>();
  #forgottenHere: Tombstones;
  readonly report: Unworded<ImportReport> = { imported: 0, skipped: 0, problems: [] };

  constructor(mio: Mio, name: string) {
    this.#mio = mio;
    this.#name = name;
    this.#forgottenHere = readTombstones(mio.machine);
    this.#intake = new Intake(mio, 'export', {
      // This home's choices as they were before the export added its own, which its records have already passed.
      keepsOut: keepsOut(mio),
      isForgotten: (table, row, projectId) => this.#isForgotten(table, row, projectId),
    });
    this.#isNewHome = !mio.store.get('SELECT 1 FROM turns');
  }

  prepare(entry: Entry): void {
    if ('row' in entry) this.#intake.prepare(entry.table, entry.row, entry.said);
  }

  take(entry: Entry): void {
    if ('row' in entry) this.#takeRow(entry);
    else changeKeptOut(this.#mio, () => takeKeptOut(this.#mio, entry.keptOut));
  }

  /** Only a rule's sayings tell whether it came from a turn that is forgotten or kept out. */
  groupOf(entry: Entry): string | undefined {
    if (!('row' in entry)) return undefined;
    const { table, row } = entry;
    if (table === 'sayings') return String(row.rule_id);
    return table === 'notes' && row.extra && learnedBy({ extra: String(row.extra) }) ? String(row.id) : undefined;
  }

  step(takeSome: () => void): void {
    this.#forgottenHere = readTombstones(this.#mio.machine);
    takeSome();
    this.#intake.dropForgotten();
  }

  refuse(line: number, fault: Message): void {
    const { report } = this;
    report.skipped++;
    if (report.problems.length < MAX_PROBLEMS_LISTED) report.problems.push({ file: this.#name, line, message: fault });
  }

  async finish(): Promise<Unworded<ImportReport>> {
    const mio = this.#mio;
    await this.#intake.finish();
    const conflicts = notesWithRivals(mio.store).flatMap(({ id }) => (this.#changedNotes.has(id) ? id : []));
    if (conflicts.length > 0) this.report.conflicts = conflicts;
    const known = Map.groupBy(readTombstones(mio.machine).all, ({ type, id }) => `${type}:${id}`);
    const isNew = ([key, { at }]: [string, Tombstone]) => !known.get(key)?.some((ours) => ours.at >= at);
    // An import never deletes, so what this store holds is not forgotten on another's word.
    const coversNothing = (tombstone: Tombstone) => Object.values(recordsCovered(mio, tombstone)).flat().length === 0;
    const theirs = [...this.#tombstones].filter(isNew).map(([, tombstone]) => tombstone);
    const adopted = theirs.filter(coversNothing);
    if (adopted.length > 0) adoptTombstones(mio, adopted);
    return this.report;
  }

  #takeRow({ table, row }: { table: string; row: Row }): void {
    if (table === 'forgotten') {
      const tombstone = validate(this.#tombstoneSchema, row);
      const key = `${tombstone.type}:${tombstone.id}`;
      if (tombstone.at >= (this.#tombstones.get(key)?.at ?? tombstone.at)) this.#tombstones.set(key, tombstone);
    } else if (table === 'settings') {
      const name = validate(z.enum(PORTABLE_SETTINGS), row.name);
      const theirs = { ...DEFAULT_SETTINGS, [name]: JSON.parse(String(row.value)) };
      const setting = takeSetting(this.#mio, name, theirs, this.#isNewHome);
      if (setting) this.report.settings = [...(this.report.settings ?? []), setting];
    } else if (RECORD_TABLES.includes(table)) this.#takeRecord(table, row);
    else this.#intake.merger.merge(table, row);
  }

  #takeRecord(table: string, row: Row): void {
    const { report } = this;
    const fate = this.#intake.take(table, row);
    report[fate === 'added' || fate === 'changed' ? 'imported' : 'skipped']++;
    if (fate === 'kept-out') report.keptOut = (report.keptOut ?? 0) + 1;
    if (fate === 'added') markImported(this.#mio.store, String(row.id));
    if (fate === 'changed' && table === 'notes') this.#changedNotes.add(String(row.id));
  }

  #isForgotten(table: string, row: Row, localProjectId: string | null): boolean {
    const id = String(row.id);
    // A note outlives its session, unless the host wrote it into its own memory there.
    const outlives = table === 'notes' && !extraFields(row.extra ? String(row.extra) : null).filePrint;
    const sessionId = outlives ? null : String(row.session_id);
    if (this.#tombstones.has(`record:${id}`) || this.#tombstones.has(`session:${sessionId}`)) return true;
    const { covers } = this.#forgottenHere;
    const time = Number(row.created_at ?? row.started_at);
    if (twinsIn(row).some((twin) => covers({ id: twin, time }))) return true;
    return [String(row.project_id), localProjectId].some((projectId) => covers({ id, sessionId, projectId, time }));
  }
}

/** Merges an export into the store. A bad line is reported, and the rest goes in. `name` is what the user calls it. */
export async function importExport(
  path: string,
  { mio, progress, signal }: Call,
  name = path,
): Promise<Unworded<ImportReport>> {
  syncKeptOut(mio);
  const work = new Import(mio, name);
  await takeLines(mio, readExport(mio, path, name), work, {
    refused: (line, fault) => work.refuse(line, fault),
    afterBatch() {
      progress({ message: `Imported ${work.report.imported} records` });
      signal.throwIfAborted();
    },
  });
  return work.finish();
}
