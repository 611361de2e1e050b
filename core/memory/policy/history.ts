import { commandKey, hasPassed } from '../../agents/turns/command-steps.ts';
import { errorSignatures } from '../../agents/turns/error-signature.ts';
import type { TurnRow } from '../../agents/turns/rows.ts';
import type { Mio } from '../../base/store/mio.ts';
import { clip, isoTime, oneLine } from '../../base/system/text.ts';
import type { Unworded } from '../../contract/message.ts';
import type { CommandHistory } from '../../contract/recall.ts';
import type { TurnStep } from '../../contract/turns.ts';
import { findFix } from '../fixes/fixes.ts';
import { corporaOf } from '../index/corpus.ts';
import { lookUp } from '../index/postings.ts';
import { termsOf } from '../terms/terms.ts';

const MAX_CANDIDATES = 5000;
const MAX_TURNS = 300;
const MAX_RUNS = 50;
const MAX_EXAMPLES = 3;

/** How the latest runs of this command ended, also where it had further arguments. */
export function commandHistory(mio: Mio, action: string, projectId: string | null): Unworded<CommandHistory> {
  const { store } = mio;
  const key = commandKey(action.replace(/^(?:run|execute) +/i, '').replace(/^`(.*)`$/, '$1'));
  // The last word of a cut could be half a word.
  const head = key.length > 200 ? key.slice(0, 200).replace(/\S*$/, '') : key;
  const forms = [...new Set(termsOf(head))].slice(0, 12).map((term) => ({ terms: [term], weight: 1 }));
  const [corpus] = corporaOf(store, { projectId, types: ['turn'] });
  const ids = corpus && forms.length > 0 ? lookUp(store, corpus, forms, MAX_CANDIDATES).ids : [];
  const turns = store.all<Pick<TurnRow, 'id' | 'host' | 'project_id' | 'started_at' | 'steps'>>(
    `SELECT id, host, project_id, started_at, steps FROM turns
     WHERE seq IN (SELECT seq FROM turn_terms WHERE id IN (SELECT value FROM json_each(?))) AND steps != '[]'
     ORDER BY +started_at DESC LIMIT ${MAX_TURNS}`,
    JSON.stringify(ids),
  );
  const runs = turns
    .flatMap((turn) =>
      (JSON.parse(turn.steps) as TurnStep[]).reverse().flatMap((step) => {
        if (step.type !== 'command' || hasPassed(step) === undefined) return [];
        const isRun = `${commandKey(step.command)} `.startsWith(`${key} `);
        // A pipe after the command hides its exit code.
        return isRun && (step.verdict || !hasPassed(step) || !step.command.includes('|') || key.includes('|'))
          ? [{ ...step, turn }]
          : [];
      }),
    )
    .slice(0, MAX_RUNS);
  const failures = runs.filter((run) => !hasPassed(run));
  const recent = failures.slice(0, MAX_EXAMPLES);
  return {
    runs: runs.length,
    failures: failures.length,
    recentFailures: recent.map(({ turn, command, error = '' }) => ({
      turnId: turn.id,
      host: turn.host,
      command: clip(command, 200),
      error: clip(errorSignatures(error)[0]?.line ?? oneLine(error), 200),
      timestamp: isoTime(turn.started_at),
    })),
    fix: recent.map(({ turn, error = '' }) => findFix(mio, error, turn.project_id)).find(Boolean) ?? null,
  };
}
