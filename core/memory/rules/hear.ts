// Learns rules from what the user typed, by its words alone.
import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { GIVE_WAY_MS, takeKnock } from '../../base/store/write-lock.ts';
import { derivedId } from '../../base/system/ids.ts';
import { noteRow } from '../notes/rows.ts';
import { dropSayings } from './forget.ts';
import { KnownSayings } from './known.ts';
import { settle } from './rule-notes.ts';
import { messagesOf, type Saying, SELECT_SPOKEN, type SpokenTurn, sayingsOf, sourceColumns } from './sayings.ts';
import { gistOf } from './words/gist.ts';
import { type Instruction, instructionsIn, isQuestion } from './words/instructions.ts';

const TRANSACTION_MS = 100;
/** Nobody types more than this twice. */
const RETYPED_LENGTH = 150;

/** Call inside the write that stores or changes the turn. */
export function queueForHearing(store: Store, turnId: string, startedAt: number): void {
  store.insertNew('unheard_turns', { id: turnId, started_at: startedAt });
}

/** A task that is given again to a fresh session, or a pasted template, is one occasion however often it is sent. */
function occasionOf(store: Store, turn: SpokenTurn, message: string, { quote }: Instruction): string {
  const sql = 'SELECT 1 FROM turns WHERE session_id = ? AND started_at < ?';
  const mayBeResent =
    message.length > RETYPED_LENGTH || isQuestion(quote) || !store.get(sql, turn.session_id, turn.started_at);
  return derivedId('occasion', mayBeResent ? message : turn.id);
}

class Hearing {
  readonly #mio: Mio;
  readonly #known = new Map<string, KnownSayings>();

  constructor(mio: Mio) {
    this.#mio = mio;
  }

  hear(turnId: string): void {
    const { store } = this.#mio;
    const turn = store.get<SpokenTurn>(`${SELECT_SPOKEN} AND id = ?`, turnId);
    const stored = store.all<Saying>('SELECT * FROM sayings WHERE turn_id = ?', turnId);
    if (!turn) {
      dropSayings(this.#mio, stored);
      return;
    }
    if (stored.some(({ project_id, session_id }) => project_id !== turn.project_id || session_id !== turn.session_id)) {
      store.run('UPDATE sayings SET project_id = @project_id, session_id = @session_id WHERE turn_id = @id', turn);
    }
    for (const message of messagesOf(turn)) {
      for (const instruction of instructionsIn(message)) {
        const id = derivedId('said', turnId, instruction.quote);
        const heard = stored.find((saying) => saying.id === id);
        if (heard) this.#tieToNote(heard);
        else this.#add(id, turn, message, instruction);
      }
    }
  }

  #knownIn(projectId: string): KnownSayings {
    const known = this.#known.get(projectId) ?? new KnownSayings(this.#mio.store, projectId);
    this.#known.set(projectId, known);
    return known;
  }

  #add(id: string, turn: SpokenTurn, message: string, instruction: Instruction): void {
    const { store } = this.#mio;
    const known = this.#knownIn(turn.project_id);
    const gist = gistOf(instruction.quote);
    const ruleId = known.ruleLike(gist, { mustBeCovered: instruction.force === 'stated' }) ?? derivedId('mem', id);
    const occasion = occasionOf(store, turn, message, instruction);
    const saying: Saying = { ...sourceColumns(turn), ...instruction, id, rule_id: ruleId, occasion, decisions: 0 };
    store.write('memory', () => store.insertNew('sayings', saying));
    known.add(ruleId, gist);
    settle(this.#mio, ruleId);
  }

  /** The agent may have recorded the rule later in the same turn. */
  #tieToNote({ rule_id, project_id, session_id, quote }: Saying): void {
    const { store } = this.#mio;
    const hasRecorded = store.get(
      "SELECT 1 FROM notes WHERE project_id = ? AND kind = 'rule' AND session_id = ?",
      project_id,
      session_id,
    );
    if (!hasRecorded || noteRow(store, rule_id) || sayingsOf(store, rule_id).some(({ dismissed }) => dismissed)) return;
    const noteId = this.#knownIn(project_id).ruleLike(gistOf(quote), { isNote: true });
    if (!noteId) return;
    store.write('memory', () => store.run('UPDATE sayings SET rule_id = ? WHERE rule_id = ?', noteId, rule_id));
    this.#known.delete(project_id);
  }
}

const nextUnheard = (store: Store) =>
  store.get<{ id: string }>('SELECT id FROM unheard_turns ORDER BY started_at, id LIMIT 1')?.id;

/** Goes through the turns that are new or have changed, oldest first, so that any machine derives the same ids. */
export async function hearNewTurns(mio: Mio, signal?: AbortSignal): Promise<void> {
  const { store } = mio;
  let hearing = new Hearing(mio);
  let dataVersion: unknown;
  while (!signal?.aborted && nextUnheard(store)) {
    const wasKnocked = store.write([], () => {
      // Another writer may have forgotten what is held in memory.
      const version = store.db.pragma('data_version', { simple: true });
      if (version !== dataVersion) hearing = new Hearing(mio);
      dataVersion = version;
      let deadline: number | undefined;
      for (let id = nextUnheard(store); id; id = nextUnheard(store)) {
        hearing.hear(id);
        store.run('DELETE FROM unheard_turns WHERE id = ?', id);
        if (takeKnock(store.db)) return true;
        deadline ??= performance.now() + TRANSACTION_MS;
        if (performance.now() > deadline) break;
      }
      return false;
    });
    await (wasKnocked ? sleep(GIVE_WAY_MS) : breathe());
  }
}
