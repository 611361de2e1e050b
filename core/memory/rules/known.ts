// What has been said in a project so far, held so that a new saying finds its like quickly.
import type { Store } from '../../base/store/store.ts';
import { IS_OWN } from '../notes/rows.ts';
import { type Gist, gistOf, sameness, shareIn } from './words/gist.ts';

/** Only this many of a project's latest sayings are compared, beside its rules. */
const MAX_SAYINGS = 5000;
/** A new rule that says more than an old one stands beside it, so that nothing of it is lost. */
const COVERED = 0.75;

interface Entry {
  ruleId: string;
  gist: Gist;
}

export class KnownSayings {
  readonly #store: Store;
  readonly #byTerm = new Map<string, Entry[]>();

  constructor(store: Store, projectId: string) {
    this.#store = store;
    const rows = store.all<{ id: string; text: string }>(
      `SELECT id, substr(content, 1, 1000) AS text FROM notes
       WHERE (project_id = @projectId OR project_id IS NULL) AND kind IN ('rule', 'preference') AND ${IS_OWN}
       UNION ALL SELECT rule_id, quote FROM sayings WHERE project_id = @projectId AND dismissed
       UNION ALL SELECT * FROM (SELECT rule_id, quote FROM sayings WHERE project_id = @projectId AND NOT dismissed
         ORDER BY created_at DESC LIMIT ${MAX_SAYINGS})`,
      { projectId },
    );
    for (const { id, text } of rows) this.add(id, gistOf(text));
  }

  add(ruleId: string, gist: Gist): void {
    const entry = { ruleId, gist };
    for (const term of gist.terms) {
      const entries = this.#byTerm.get(term) ?? [];
      this.#byTerm.set(term, entries);
      entries.push(entry);
    }
  }

  /** The rule that says the same, or would. One that was superseded takes no more, as the user has come back to it. */
  ruleLike(gist: Gist, { mustBeCovered = false, isNote = false } = {}): string | undefined {
    const sharing = new Set([...gist.terms].flatMap((term) => this.#byTerm.get(term) ?? []));
    return [...sharing]
      .map((entry) => ({ ...entry, closeness: sameness(gist, entry.gist) }))
      .filter(({ closeness }) => closeness > 0)
      .sort((left, right) => right.closeness - left.closeness)
      .find((entry) => {
        const note = this.#store.get<{ superseded_by: string | null }>(
          'SELECT superseded_by FROM notes WHERE id = ?',
          entry.ruleId,
        );
        if (!note) return !isNote;
        return !note.superseded_by && (!mustBeCovered || shareIn(gist.terms, entry.gist.terms) >= COVERED);
      })?.ruleId;
  }
}
