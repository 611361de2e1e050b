import { z } from 'zod';
import { changeKeptOut } from '../../base/kept-out/choices.ts';
import { syncKeptOut } from '../../base/kept-out/copy.ts';
import { keepsOut } from '../../base/kept-out/gate.ts';
import { takeKeptOut } from '../../base/kept-out/snapshot.ts';
import type { Call } from '../../base/operations/handlers.ts';
import { validate } from '../../base/operations/validate.ts';
import { DEFAULT_SETTINGS } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { type Line, parseLine } from '../../base/system/json-lines.ts';
import { readTombstones, type Tombstone } from '../../base/tombstones/tombstones.ts';
import type { ImportReport } from '../../contract/data.ts';
import { codeOf, messageOf } from '../../contract/errors.ts';
import { scrubIndex } from '../../memory/index/upkeep.ts';
import { eraseNotes } from '../../memory/notes/erase.ts';
import { closeGap } from '../../memory/observer/gaps.ts';
import { leaveGap } from '../../memory/observer/turn-indexing.ts';
import { dismissForgotten, dropStraySayings } from '../../memory/rules/forget.ts';
import { adoptTombstones, RECORD_TOPICS, recordsCovered } from './erase.ts';
import { batchesOf } from './export-file.ts';
import { exportLineReader } from './export-line.ts';
import { giveWay } from './give-way.ts';
import { takeSetting } from './import-settings.ts';
import { createMerger, type Merger } from './merge-rows.ts';
import { markImported, PORTABLE_SETTINGS, RECORD_TABLES, type Row } from './portable.ts';

const MAX_PROBLEMS_LISTED = 100;

const tombstoneSchema = () =>
  z.union([
    z.object({ type: z.enum(['record', 'session', 'project']), id: z.string(), at: z.number() }),
    z.object({ type: z.literal('expired'), id: z.literal('turns'), at: z.number() }),
  ]);

function isFaultOfLine(error: unknown): boolean {
  return error instanceof SyntaxError || /^(invalid_input|limit_exceeded|SQLITE_CONSTRAINT)/.test(codeOf(error) ?? '');
}

/** One export on its way into the store. Call its methods inside a write. */
class Import {
  readonly #mio: Mio;
  readonly #name: string;
  readonly #readLine: ReturnType<typeof exportLineReader>;
  readonly #merger: Merger;
  /** This home's choices as they were before the export added its own, which its records have already passed. */
  readonly #keepsOut: ReturnType<typeof keepsOut>;
  readonly #isNewHome: boolean;
  readonly #tombstoneSchema = tombstoneSchema();
  readonly #tombstones = new Map<string, Tombstone>();
  readonly #forgottenNotes: string[] = [];
  readonly report: ImportReport = { imported: 0, skipped: 0, problems: [] };

  constructor(mio: Mio, name: string) {
    this.#mio = mio;
    this.#name = name;
    this.#readLine = exportLineReader(mio.store);
    this.#merger = createMerger(mio, 'export');
    this.#keepsOut = keepsOut(mio);
    this.#isNewHome = !mio.store.get('SELECT 1 FROM turns');
  }

  takeLine({ number, bytes }: Line): void {
    const { report } = this;
    try {
      const line = parseLine(bytes);
      if (line?.table === 'kept_out') changeKeptOut(this.#mio, () => takeKeptOut(this.#mio, line.row));
      else if (line) this.#takeRow(this.#readLine(line));
    } catch (error) {
      if (!isFaultOfLine(error)) throw error;
      report.skipped++;
      if (report.problems.length < MAX_PROBLEMS_LISTED)
        report.problems.push({ file: this.#name, line: number, message: messageOf(error) });
    }
  }

  finish(): ImportReport {
    const mio = this.#mio;
    // Other notes of the export may name these as their successor, or have inherited from them.
    const absent = (id: string) => !mio.store.get('SELECT 1 FROM notes WHERE id = ?', id);
    eraseNotes(mio, this.#forgottenNotes.filter(absent));
    dismissForgotten(mio, this.#forgottenNotes.filter(absent));
    const hadStrays = dropStraySayings(mio);
    if ((hadStrays || this.#forgottenNotes.length > 0) && this.report.imported > 0) scrubIndex(mio.store);
    const known = Map.groupBy(readTombstones(mio.machine).all, ({ type, id }) => `${type}:${id}`);
    const isNew = ([key, { at }]: [string, Tombstone]) => !known.get(key)?.some((ours) => ours.at >= at);
    // An import never deletes, so what this store holds is not forgotten on another's word.
    const coversNothing = (tombstone: Tombstone) => Object.values(recordsCovered(mio, tombstone)).flat().length === 0;
    const theirs = [...this.#tombstones].filter(isNew).map(([, tombstone]) => tombstone);
    adoptTombstones(mio, theirs.filter(coversNothing));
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
    } else if (RECORD_TABLES.includes(table)) this.report[this.#takeRecord(table, row) ? 'imported' : 'skipped']++;
    else this.#merger.merge(table, row);
  }

  #takeRecord(table: string, row: Row): boolean {
    const id = String(row.id);
    const projectId = row.project_id ? (this.#merger.localProject(row.project_id) ?? null) : null;
    // A saying of a forgotten turn comes in, so that in leaving again it takes its rule along.
    const isForgotten = table !== 'sayings' && this.#isForgotten(table, row, projectId);
    if (table === 'turns') return this.#takeTurn(row, projectId, isForgotten);
    if (isForgotten && table === 'notes') this.#forgottenNotes.push(id);
    return !isForgotten && this.#merger.merge(table, row);
  }

  #takeTurn(row: Row, projectId: string | null, isForgotten: boolean): boolean {
    const { store } = this.#mio;
    const id = String(row.id);
    const isStored = store.get('SELECT 1 FROM turns WHERE id = ?', id) !== undefined;
    const isKeptOut = this.#keepsOut({
      host: String(row.host),
      project_id: projectId,
      cwd: typeof row.cwd === 'string' ? row.cwd : null,
      started_at: Number(row.started_at),
      ended_at: Number(row.ended_at ?? row.started_at),
    });
    if (isStored) return !isForgotten && !isKeptOut && this.#merger.merge('turns', row);
    if (isForgotten || isKeptOut) {
      if (!isForgotten) this.report.keptOut = (this.report.keptOut ?? 0) + 1;
      leaveGap(this.#mio, {
        id,
        session_id: String(row.session_id),
        agent_id: row.agent_id ? String(row.agent_id) : null,
      });
      return false;
    }
    closeGap(store, id);
    this.#merger.merge('turns', row);
    markImported(store, id);
    return true;
  }

  #isForgotten(table: string, row: Row, localProjectId: string | null): boolean {
    const id = String(row.id);
    const sessionId = table === 'notes' ? null : String(row.session_id);
    if (this.#tombstones.has(`record:${id}`) || this.#tombstones.has(`session:${sessionId}`)) return true;
    const { covers } = readTombstones(this.#mio.machine);
    const time = Number(row.created_at ?? row.started_at);
    return [String(row.project_id), localProjectId].some((projectId) => covers({ id, sessionId, projectId, time }));
  }
}

/** Merges an export into the store. A bad line is reported, and the rest goes in. `name` is what the user calls it. */
export async function importExport(path: string, { mio, progress, signal }: Call, name = path): Promise<ImportReport> {
  const { store } = mio;
  syncKeptOut(mio);
  const work = new Import(mio, name);
  for (const batch of batchesOf(path, name)) {
    store.write(RECORD_TOPICS, () => {
      for (const line of batch) work.takeLine(line);
    });
    progress({ message: `Imported ${work.report.imported} records` });
    await giveWay(store);
    signal.throwIfAborted();
  }
  return store.write(RECORD_TOPICS, () => work.finish());
}
