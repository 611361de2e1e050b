import { z } from 'zod';
import { keepsOut, readLimits } from '../../base/kept-out/gate.ts';
import { validate } from '../../base/operations/validate.ts';
import { projectKey } from '../../base/projects/portable.ts';
import { redactMessage } from '../../base/redaction/message.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Mio } from '../../base/store/mio.ts';
import { readTombstones } from '../../base/tombstones/tombstones.ts';
import { MioError } from '../../contract/errors.ts';
import { encoded, isMessage, type Message, say } from '../../contract/message.ts';
import { followsFile, keptId, stampNote } from '../../memory/notes/meeting.ts';
import { noteRow } from '../../memory/notes/rows.ts';
import { knowledgeOf } from '../../memory/notes/versions.ts';
import { exportedColumns, exportLineReader } from '../data/export-line.ts';
import { Intake } from '../data/intake.ts';
import { asNote } from '../data/merge-rows.ts';
import { compareStored, type Row, twinsIn } from '../data/portable.ts';
import { readInBatches } from '../data/read-lines.ts';
import { type LineTaker, takeLines } from '../data/take-lines.ts';
import { type ChoiceLine, choiceSchema, mergeChoices } from './choices.ts';
import type { RemoteFile } from './files.ts';
import { type Forgotten, forgetToo, forgottenSchema, markOnRemote, projectsForgottenUntold } from './forgetting.ts';
import { markRead, noteMachine, unqueue } from './ledger.ts';
import { admitProject, type Project } from './projects.ts';
import { type MayTravel, type RecordLine, recordSchema, travelGate } from './records.ts';
import type { Round } from './round.ts';
import { isRecord, type Table } from './tables.ts';

const firstSchema = z.discriminatedUnion('table', [forgottenSchema, choiceSchema]);

interface Receiver<Read> extends LineTaker<Read> {
  read(line: unknown): Read;
}

/** Answers what was wrong with the file. */
async function readFile<Read>(round: Round, file: RemoteFile, taker: Receiver<Read>): Promise<Message | null> {
  const { store } = round.mio;
  const content = await round.files.read(file);
  if (isMessage(content)) return content;
  const { header, lines } = content;
  noteMachine(store, file.writer, redact(header.machine), header.at);
  let problem: Message | null = null;
  const numbered = lines.map((bytes, index) => ({ number: index + 2, bytes }));
  const batches = readInBatches(numbered, (line) => taker.read(line));
  await takeLines(round.mio, batches, taker, {
    refused(index, reason) {
      problem ??= redactMessage(say('Line {index}: {reason}', { index, reason }));
    },
    afterBatch: () => round.signal.throwIfAborted(),
  });
  return problem;
}

/** Files count as read only once `finish` has run, so a sync that is killed reads them again. */
async function readFiles<Read>(
  round: Round,
  files: RemoteFile[],
  taker: Receiver<Read>,
  finish: () => Promise<void>,
): Promise<void> {
  const problems = new Map<RemoteFile, Message | null>();
  for (const file of files) {
    round.progress({ message: 'Receiving', done: problems.size, total: files.length });
    problems.set(file, await readFile(round, file, taker));
  }
  await finish();
  for (const [file, problem] of problems) markRead(round.mio.store, file, problem && encoded(problem));
}

/** Exclusions and forgetting, which decide what else may pass. */
export async function receiveFirst(round: Round, files: RemoteFile[]): Promise<void> {
  const { mio } = round;
  const forgotten: Forgotten[] = [];
  const choices: ChoiceLine[] = [];
  const taker: Receiver<z.output<typeof firstSchema>> = {
    read: (line) => validate(firstSchema, line),
    take: (line) => (line.table === 'choices' ? choices.push(line) : forgotten.push(line.row)),
  };
  await readFiles(round, files, taker, async () => {
    mergeChoices(mio, choices);
    round.tally.forgotten += await forgetToo(mio, forgotten);
    await markOnRemote(mio.store, forgotten);
  });
}

/** `checked` is its row, checked and redacted, unless the line brings nothing. */
type Arrival = RecordLine & { checked?: Row };

class Arrivals implements Receiver<Arrival> {
  readonly #mio: Mio;
  readonly #intake: Intake;
  readonly #readRow: ReturnType<typeof exportLineReader>;
  readonly #mayTravel: MayTravel;
  readonly #localProjects = new Map<string, string>();
  /** Forgotten here, which the senders of these files did not know. */
  readonly #forgottenProjects: Set<string>;
  /** Records that a forgetting reaches without naming them. Each gets a tombstone, so that all machines agree. */
  readonly #doomed = new Set<string>();
  readonly changed = new Set<string>();

  constructor(mio: Mio) {
    this.#mio = mio;
    this.#readRow = exportLineReader(exportedColumns(mio.store));
    this.#mayTravel = travelGate(mio);
    this.#forgottenProjects = projectsForgottenUntold(mio);
    this.#intake = new Intake(mio, 'sync', {
      // A pause is about this machine's own transcripts.
      keepsOut: keepsOut(mio, { ...readLimits(mio), pauses: [] }),
      isForgotten: (table, row) => this.#isForgotten(table, row),
    });
  }

  read(given: unknown): Arrival {
    const line = validate(recordSchema, given);
    const { table, row, project } = line;
    const isLater = table === 'notes' || (compareStored(this.#mio.store, table, row) ?? -1) < 0;
    return isLater && this.#mayTravel(table, row, project)
      ? { ...line, checked: this.#readRow({ table, row }).row }
      : line;
  }

  prepare({ table, checked }: Arrival): void {
    if (checked) this.#intake.prepare(table, checked);
  }

  take({ checked: row, ...line }: Arrival): void {
    const { store } = this.#mio;
    const { table, project } = line;
    const id = String(line.row.id);
    if (!row) {
      if (table !== 'notes' && this.#isAsStored(table, line.row)) unqueue(store, table, id);
      return;
    }
    if (table === 'notes' && !row.versions) throw new MioError('invalid_input', say('The note has no versions.'));
    if (table === 'notes' && followsFile(asNote(row))) return;
    this.#doomIfReached({ ...line, row });
    const isForgotten = this.#isForgotten(table, row);
    if (table === 'sayings' && isForgotten) return;
    if (table === 'sayings' && this.#lacksTurn(row)) {
      // As when a turn expires, a rule keeps its evidence, by which a forgetting finds it.
      if (!noteRow(store, keptId(store, String(row.rule_id)))) return;
      row.outlived = 1;
    }
    if ('project_id' in row || project) row.project_id = isForgotten ? null : this.#localId(project);
    const fate = this.#intake.take(table, row);
    if (isRecord(table) && (fate === 'added' || fate === 'changed')) this.changed.add(id);
    if (this.#isAsStored(table, row)) unqueue(store, table, id);
  }

  /** Answers how many records it erased. */
  async finish(): Promise<number> {
    await this.#intake.finish();
    const at = this.#mio.machine.now();
    const doomed = [...this.#doomed].map((id): Forgotten => ({ type: 'record', id, at }));
    return forgetToo(this.#mio, doomed);
  }

  #isForgotten(table: string, row: Row): boolean {
    const id = String(row.id);
    const sessionId = table === 'turns' ? String(row.session_id) : null;
    const time = Number(row.started_at ?? row.created_at);
    return this.#doomed.has(id) || readTombstones(this.#mio.machine).covers({ id, sessionId, time });
  }

  #doomIfReached({ table, row, project }: RecordLine): void {
    const ids = [String(row.id), ...twinsIn(row)];
    const isTwinForgotten = ids.length > 1 && ids.some((id) => this.#isForgotten(table, { id }));
    const isProjectForgotten =
      project &&
      this.#forgottenProjects.has(projectKey(project)) &&
      !this.#mio.store.get(`SELECT 1 FROM ${table} WHERE id = ?`, String(row.id));
    if (isTwinForgotten || isProjectForgotten) for (const id of ids) this.#doomed.add(id);
  }

  /** Whether a saying's turn is only kept out here. As a stray it would be dropped, and take its rule along. */
  #lacksTurn({ turn_id, session_id, outlived }: Row): boolean {
    if (outlived || this.#mio.store.get('SELECT 1 FROM turns WHERE id = ?', String(turn_id))) return false;
    return !this.#isForgotten('turns', { id: String(turn_id), session_id: String(session_id) });
  }

  #localId(project: Project | undefined): string | null {
    if (!project) return null;
    const key = JSON.stringify(project);
    const id = this.#localProjects.get(key) ?? admitProject(this.#mio, project);
    this.#localProjects.set(key, id);
    return id;
  }

  /** Whether the remote, which has this row, needs nothing of the stored one. */
  #isAsStored(table: Table, row: Row): boolean {
    const { store } = this.#mio;
    if (table !== 'notes') return compareStored(store, table, row) === 0;
    const stored = stampNote(store, keptId(store, String(row.id)));
    return stored !== undefined && knowledgeOf(stored) === knowledgeOf(asNote(row));
  }
}

export async function receiveRecords(round: Round, files: RemoteFile[]): Promise<void> {
  if (files.length === 0) return;
  const arrivals = new Arrivals(round.mio);
  // Sayings come with the notes, and need their turns.
  const inOrder = ['turns', 'notes'].flatMap((kind) => files.filter((file) => file.kind === kind));
  await readFiles(round, inOrder, arrivals, async () => {
    round.tally.forgotten += await arrivals.finish();
    round.tally.received += arrivals.changed.size;
  });
}
