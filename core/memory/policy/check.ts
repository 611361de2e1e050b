import { redact } from '../../base/redaction/redact.ts';
import type { Mio } from '../../base/store/mio.ts';
import { clip } from '../../base/system/text.ts';
import type { SearchResult } from '../../contract/memory.ts';
import { isMessage, type Message, mapValues, say, sentences, type Unworded } from '../../contract/message.ts';
import type { CommandHistory, PolicyAdvice, PolicyWarning, Risk } from '../../contract/recall.ts';
import type { Filter } from '../index/filter.ts';
import { parseQuery } from '../index/query.ts';
import { type NoteRow, SELECT_NOTES } from '../notes/rows.ts';
import { relevantRecords } from '../recall/relevance.ts';
import { matcherOf } from '../search/excerpt.ts';
import { noteResult } from '../search/results.ts';
import { commandHistory } from './history.ts';
import { ruleWarnings } from './rules.ts';

const MAX_NOTES = 3;

function riskOf(warnings: Unworded<PolicyWarning>[], { runs, failures }: Unworded<CommandHistory>): Risk {
  if (warnings[0]?.risk === 'high' || (failures >= 3 && failures / runs >= 0.6)) return 'high';
  if (warnings[0] || (failures > 0 && failures / runs >= 0.25)) return 'moderate';
  return runs > 0 ? 'low' : 'unknown';
}

function notesOn({ store, machine }: Mio, action: string, scope: Filter): SearchResult[] {
  const match = matcherOf(parseQuery(action));
  return relevantRecords(store, action, { filter: { ...scope, types: ['note'] }, now: machine.now() })
    .flatMap(({ entry, evidence }) => {
      const note = store.get<NoteRow>(`${SELECT_NOTES} WHERE seq = ? AND superseded_by IS NULL`, entry.seq);
      return note && !scope.unseen?.includes(note.id) ? [{ note, score: evidence }] : [];
    })
    .slice(0, MAX_NOTES)
    .map(({ note, score }) => noteResult(store, note, match, score));
}

const withoutFullStop = (summary: Message) =>
  mapValues(summary, (value, name) => (name === 'said' ? String(value).replace(/\.$/, '') : value));

export function checkAction(mio: Mio, typed: string, scope: Filter): Unworded<PolicyAdvice> {
  const action = redact(typed);
  const warnings = ruleWarnings(action);
  const history = commandHistory(mio, action, scope.projectId);
  const notes = notesOn(mio, action.slice(0, 4000), scope);
  const advice = [
    ...warnings.flatMap(({ message, safer }) => [message, safer]),
    history.runs > 0 &&
      say('It failed in {failures} of its last {runs|# run|# runs}.', {
        failures: history.failures,
        runs: history.runs,
      }),
    history.fix && say('It passed again after the agent {summary}.', { summary: withoutFullStop(history.fix.summary) }),
    notes.length > 0 && say('{count|# note|# notes} may apply.', { count: notes.length }),
  ].filter(isMessage);
  return {
    action: clip(action, 500),
    risk: riskOf(warnings, history),
    advice:
      advice.length > 0
        ? sentences(...advice)
        : say('No rule applies and Mio has not seen it run, which does not show that it is safe.'),
    warnings,
    history,
    notes,
  };
}
