import { findExecutable } from '../../agents/hosts/executables.ts';
import { findHomes } from '../../agents/hosts/homes.ts';
import { IN_PROJECT } from '../../base/projects/sql.ts';
import type { Mio } from '../../base/store/mio.ts';
import { derivedId } from '../../base/system/ids.ts';
import { plural } from '../../base/system/text.ts';
import { DAY_MS } from '../../base/system/time.ts';
import { type HostName, hostLabel } from '../../contract/host-names.ts';
import type { Finding, Suggestion } from '../../contract/insight-advice.ts';
import { type AgentActivity, MIN_SAMPLE, taskRecord } from './activity.ts';
import { agentName } from './agent-names.ts';
import { type CurrentNote, isTooShort } from './memory-health.ts';
import { recurringErrors } from './recurring-errors.ts';
import { isPending, type ReuseRow } from './reuse-rows.ts';
import { percent, type Span, sum } from './rows.ts';

const QUIET_DAYS = 7;
const NOTABLE_GAP_POINTS = 15;
const PRIORITIES = ['high', 'medium', 'low'];

export interface Evidence {
  span: Span;
  agents: AgentActivity[];
  reuses: ReuseRow[];
  notes: CurrentNote[];
  duplicates: CurrentNote[][];
}

/** Those that are still on this machine, and have had Mio for as long as they have been quiet. */
function silentHosts(mio: Mio): { host: HostName }[] {
  const { env } = mio.machine;
  return mio.store
    .all<{ host: HostName }>(
      `SELECT host FROM host_installs
       WHERE installed_at <= @since AND host NOT IN (SELECT host FROM host_sightings WHERE seen_at > @since)`,
      { since: mio.machine.now() - QUIET_DAYS * DAY_MS },
    )
    .filter(({ host }) => findHomes(mio, host, env).length > 0 || findExecutable(mio, host, env));
}

function* aboutAgents(mio: Mio, { span, agents, reuses }: Evidence): Generator<Finding> {
  const { store, machine } = mio;
  const now = machine.now();
  const silent = silentHosts(mio);
  for (const values of silent) yield { kind: 'silent-host', values };

  const rated = agents
    .map(({ agent, tallies }) => ({ agent, ...taskRecord(tallies).verification }))
    .flatMap(({ passRate, ...rest }) => (passRate === null ? [] : { ...rest, rate: passRate }))
    .sort((a, b) => b.rate - a.rate);
  const [best, worst] = [rated[0], rated.at(-1)];
  if (best && worst && best.rate - worst.rate >= NOTABLE_GAP_POINTS) {
    const leader = { best: best.agent, bestRate: best.rate, bestSample: best.sampleSize };
    yield {
      kind: 'routing',
      values: { ...leader, worst: worst.agent, worstRate: worst.rate, worstSample: worst.sampleSize },
    };
  }

  const unverified = store.all<{ host: string; count: number; total: number }>(
    `SELECT host, sum(verification IN ('stale', 'unchecked')) AS count, count(*) AS total FROM turns
     WHERE ${IN_PROJECT} AND started_at >= @since AND files != '[]' AND outcome = 'success'
     GROUP BY host HAVING count >= ${MIN_SAMPLE} AND 2 * count > total`,
    span,
  );
  for (const values of unverified) yield { kind: 'unverified-edits', values };

  const pending = reuses.filter(isPending).length;
  if (pending > 0) yield { kind: 'pending-reuse', values: { count: pending } };
  if (agents.length > 1 && reuses.every((row) => agentName(row.source_agent) === agentName(row.target_agent))) {
    yield { kind: 'no-reuse', values: { agents: agents.length } };
  }
  for (const { agent, lastAt } of agents) {
    const days = Math.floor((now - lastAt) / DAY_MS);
    if (days >= QUIET_DAYS && !silent.some(({ host }) => host === agent))
      yield { kind: 'idle-agent', values: { agent, days } };
  }
}

function* aboutMemory(mio: Mio, { span, notes, duplicates }: Evidence): Generator<Finding> {
  for (const { error, command, count, turnId } of recurringErrors(mio, span, 3)) {
    yield { kind: 'recurring-error', values: { error, command, count, turnId } };
  }
  if (duplicates.length > 0) {
    yield { kind: 'duplicates', values: { groups: duplicates.length, notes: sum(duplicates, ({ length }) => length) } };
  }
  const short = notes.filter(isTooShort).length;
  if (notes.length > 10 && percent(short, notes.length) > 20) {
    yield { kind: 'memory-quality', values: { count: short, total: notes.length } };
  }
}

function wording({ kind, values }: Finding): Omit<Suggestion, 'id' | 'kind' | 'values'> {
  switch (kind) {
    case 'recurring-error':
      return {
        category: 'errors',
        priority: values.count > 2 ? 'high' : 'medium',
        description: `This error came up in ${values.count} turns, last from \`${values.command}\`: “${values.error}”`,
        nextAction: `Remove its cause, or note how to avoid it. The latest is in turn ${values.turnId}.`,
        impact: 'Agents stop solving the same problem again.',
        basedOn: 'failed tool calls',
      };
    case 'duplicates':
      return {
        category: 'memory',
        priority: 'medium',
        description: `${values.notes} notes repeat each other, in ${plural(values.groups, 'group')}.`,
        nextAction: 'Review them with "mio memory analyze", and merge with "mio memory merge ID...".',
        impact: 'A search returns more that is different.',
        basedOn: 'words in common',
      };
    case 'silent-host':
      return {
        category: 'coverage',
        priority: 'high',
        description: `${hostLabel(values.host)} is configured but silent: it has not used Mio in the last ${QUIET_DAYS} days.`,
        nextAction: `Restart ${hostLabel(values.host)}. If it stays silent, run "mio doctor".`,
        impact: 'It gets the memory that the other agents share.',
        basedOn: 'MCP and hook calls',
      };
    case 'pending-reuse':
      return {
        category: 'evidence',
        priority: values.count >= 10 ? 'medium' : 'low',
        description: `Reuse between agents awaits confirmation: ${plural(values.count, 'claim')}.`,
        nextAction: 'Run "mio experience list --status pending", then confirm or dismiss each.',
        impact: 'Confirmed notes rank higher in search.',
        basedOn: 'recalls followed by a passing check',
      };
    case 'routing':
      return {
        category: 'routing',
        priority: 'high',
        description: `Checks passed in ${values.bestRate}% of ${values.bestSample} turns for ${hostLabel(values.best)}, and in ${values.worstRate}% of ${values.worstSample} for ${hostLabel(values.worst)}.`,
        nextAction: 'They may get different work, so ask "mio task route TASK" before choosing.',
        impact: 'More tasks end with passing checks.',
        basedOn: 'exit codes of checks',
      };
    case 'unverified-edits':
      return {
        category: 'verification',
        priority: 'medium',
        description: `${hostLabel(values.host)} ran no check after its last edit in ${values.count} of ${values.total} turns.`,
        nextAction: 'Name the test command in a pinned note, or in the rules file.',
        impact: 'Faults are found before the turn ends.',
        basedOn: 'edits and checks',
      };
    case 'memory-quality':
      return {
        category: 'memory',
        priority: 'medium',
        description: `${values.count} of ${values.total} notes are too short to be of use.`,
        nextAction: 'List them with "mio memory analyze", and expand or archive them.',
        impact: 'Recalled notes can be acted on.',
        basedOn: 'length of notes',
      };
    case 'no-reuse':
      return {
        category: 'interop',
        priority: 'low',
        description: `${values.agents} agents work here, but none has been seen to use what another learned.`,
        nextAction: 'Check with "mio agents" that each is installed and working.',
        impact: 'What one agent learns reaches the rest.',
        basedOn: 'records of reuse',
      };
    case 'idle-agent':
      return {
        category: 'coverage',
        priority: 'low',
        description: `${hostLabel(values.agent)} was last seen here ${values.days} days ago.`,
        nextAction: 'If you have used it since, run "mio doctor".',
        impact: 'No work goes unrecorded.',
        basedOn: 'last activity',
      };
  }
}

/** The most pressing first. */
export function suggest(mio: Mio, evidence: Evidence): Suggestion[] {
  return [...aboutMemory(mio, evidence), ...aboutAgents(mio, evidence)]
    .map((finding) => ({ id: derivedId('sug', JSON.stringify(finding)), ...finding, ...wording(finding) }))
    .sort((a, b) => PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority));
}
