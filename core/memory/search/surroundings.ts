import type { Store } from '../../base/store/store.ts';
import { contains } from '../index/postings.ts';
import { rarity, type WeighedConcept } from '../index/retrieve.ts';

/** How much of a concept's form is said around a turn, in occurrences. */
export interface Surroundings {
  /** In the turns just before and after: "yes, do that" has its subject there. */
  nearby(concept: number, form: number): number;
  /** In the whole session. */
  session(concept: number, form: number): number;
}

const MAX_SESSIONS = 25;
const MAX_SESSION_TURNS = 1000;
/** By distance: each step away halves the weight. */
const NEIGHBOUR_WEIGHTS = [0.5, 0.25];
/** A longer session than this has most words somewhere, so they count for less. */
const FOCUSED_TURNS = 20;
/** This much of passages brings as many stray words as a turn. */
const TURN_BYTES = 500;

/**
 * A word that is in few turns can still be in every session, and then tells none from another. So the concepts share
 * out their value anew, by how many of these sessions have each. The sum stays, to keep one scale with other records.
 */
function amongSessions(concepts: WeighedConcept[], sessions: number[][][]): WeighedConcept[] {
  const having = (concept: number, form: number) => sessions.filter((totals) => totals[concept]?.[form]).length;
  const revalue = (scale: number) =>
    concepts.map((concept, at) => ({
      ...concept,
      forms: concept.forms.map((form, index) => ({
        ...form,
        value: scale * form.weight * rarity(Math.max(having(at, index), having(at, 0)), sessions.length),
      })),
    }));
  const sum = (all: WeighedConcept[]) =>
    all.reduce((total, { forms }) => total + Math.max(...forms.map(({ count, value }) => (count > 0 ? value : 0))), 0);
  return revalue(sum(concepts) / sum(revalue(1)));
}

/** For the turns in the sessions of the best entries. Reads no text: the postings say who has what. */
export function surroundingsOf(
  store: Store,
  bestFirst: { id: number; session: string | null }[],
  concepts: WeighedConcept[],
): { byEntry: Map<number, Surroundings>; sessionConcepts: WeighedConcept[] } {
  const byEntry = new Map<number, Surroundings>();
  const sessions: number[][][] = [];
  const wanted = new Set(bestFirst.map(({ id }) => id));
  for (const session of [...new Set(bestFirst.map((entry) => entry.session))].slice(0, MAX_SESSIONS)) {
    const found = store.get<{ ids: string; bytes: number }>(
      `SELECT json_group_array(id) AS ids, total(bytes) AS bytes FROM (
         SELECT e.id, octet_length(passages) - 2 AS bytes FROM turns CROSS JOIN turn_terms AS e USING (seq) WHERE session_id = ? || ''
         ORDER BY started_at DESC LIMIT ${MAX_SESSION_TURNS})`,
      session,
    );
    const ids: number[] = JSON.parse(found?.ids ?? '[]');
    const marks = concepts.map(({ forms }) =>
      forms.map(({ postings: { turn } }) => (turn?.ids.length ? ids.map((id) => Number(contains(turn, id))) : [])),
    );
    const dilution = Math.max(1, (ids.length + (found?.bytes ?? 0) / TURN_BYTES) / FOCUSED_TURNS);
    const totals = marks.map((forms) => forms.map((has) => has.reduce((all, mark) => all + mark, 0) / dilution));
    sessions.push(totals);
    ids.forEach((id, at) => {
      if (!wanted.has(id)) return;
      byEntry.set(id, {
        session: (concept, form) => totals[concept]?.[form] ?? 0,
        nearby(concept, form) {
          const has = marks[concept]?.[form] ?? [];
          return NEIGHBOUR_WEIGHTS.reduce(
            (all, weight, step) => all + weight * ((has[at - step - 1] ?? 0) + (has[at + step + 1] ?? 0)),
            0,
          );
        },
      });
    });
  }
  return { byEntry, sessionConcepts: amongSessions(concepts, sessions) };
}
