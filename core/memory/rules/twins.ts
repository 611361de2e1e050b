import type { Store } from '../../base/store/store.ts';

/** A rule that two machines learned is one note, with the evidence of both. Call it inside a write. */
export function followTwinRules(store: Store): void {
  store.run(`UPDATE sayings SET rule_id = (SELECT note_id FROM note_twins WHERE id = rule_id)
    WHERE rule_id IN (SELECT id FROM note_twins)`);
}
