import { IN_PROJECT } from '../../base/projects/sql.ts';
import { redact } from '../../base/redaction/redact.ts';
import { extraFields } from '../../base/store/extra-fields.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { newId } from '../../base/system/ids.ts';
import { isoTime } from '../../base/system/text.ts';
import { DAY_MS } from '../../base/system/time.ts';
import { toHostName } from '../../contract/host-names.ts';
import type { AgentEntry, AgentReport } from '../../contract/insight-agents.ts';
import type { Output, ParsedInput } from '../../contract/operations.ts';
import {
  type AgentActivity,
  activityByAgent,
  countOf,
  type Registration,
  readTallies,
  taskRecord,
} from './activity.ts';
import { agentName } from './agent-names.ts';
import { readReuses } from './experience.ts';
import { isVerified, type ReuseRow } from './reuse-rows.ts';
import { type NamedScope, spanOf, sum } from './rows.ts';

const sameAgent = (a: string, b: string) => (agentName(a) ?? a) === (agentName(b) ?? b);

function findRegistration(store: Store, projectId: string, agent: string): Registration | undefined {
  return store
    .all<Registration>('SELECT * FROM registered_agents WHERE project_id = ? ORDER BY last_seen_at DESC', projectId)
    .find((row) => sameAgent(row.agent, agent));
}

export function registerAgent(
  { store, machine }: Mio,
  projectId: string,
  input: ParsedInput<'agent.register'>,
): Output<'agent.register'> {
  return store.write('insights', () => {
    const agentId = redact(input.agentId);
    const known = findRegistration(store, projectId, agentId);
    const entry = {
      id: known?.id ?? newId('agent'),
      agentId,
      sessionCount: (known?.session_count ?? 0) + 1,
      hostType: redact(input.hostType ?? known?.host_type ?? 'mcp'),
    };
    const capabilities =
      known && input.capabilities.length === 0 ? known.capabilities : JSON.stringify(input.capabilities.map(redact));
    store.run(
      `INSERT INTO registered_agents (id, project_id, agent, host_type, capabilities, session_count, created_at, last_seen_at)
       VALUES (@id, @projectId, @agentId, @hostType, @capabilities, @sessionCount, @now, @now)
       ON CONFLICT DO UPDATE SET
         host_type = @hostType, capabilities = @capabilities, session_count = @sessionCount, last_seen_at = @now`,
      { ...entry, projectId, capabilities, now: machine.now() },
    );
    return { ...entry, registered: !known, capabilities: JSON.parse(capabilities) };
  });
}

export function isRegistered(store: Store, projectId: string, agent: string): boolean {
  return findRegistration(store, projectId, agent) !== undefined;
}

function toEntry(
  store: Store,
  project: NamedScope,
  { agent, tallies, registrations, lastAt }: AgentActivity,
): AgentEntry {
  const [latest] = registrations;
  const tasks = taskRecord(tallies);
  const observed = store.get<{ sessions: number }>(
    `SELECT count(DISTINCT session_id) AS sessions FROM turns WHERE ${IN_PROJECT} AND host = @agent`,
    { ...spanOf(project), agent },
  );
  return {
    ...extraFields(latest?.extra ?? null),
    id: latest?.id ?? agent,
    agentId: agent,
    hostType: latest?.host_type ?? toHostName(agent) ?? 'mcp',
    capabilities: [...new Set(registrations.flatMap((row): string[] => JSON.parse(row.capabilities)))],
    registered: latest !== undefined,
    registeredAt: isoTime(latest?.created_at ?? null),
    lastSeenAt: isoTime(lastAt),
    sessionCount: Math.max(
      observed?.sessions ?? 0,
      sum(registrations, (row) => row.session_count),
    ),
    taskCount: tasks.total,
    successCount: tasks.success,
    failureCount: tasks.failure,
    project: project?.name ?? (registrations.length === 1 ? (latest?.project ?? null) : null),
  };
}

function activityIn(store: Store, project: NamedScope): AgentActivity[] {
  return activityByAgent(store, spanOf(project), readTallies(store, spanOf(project)));
}

export function listAgents(store: Store, project: NamedScope): AgentEntry[] {
  return activityIn(store, project).map((activity) => toEntry(store, project, activity));
}

export function reusesInvolving(reuses: ReuseRow[], agent: string): ReuseRow[] {
  return reuses.filter((row) => sameAgent(row.source_agent, agent) || sameAgent(row.target_agent, agent));
}

export function reportAgents({ store, machine }: Mio, project: NamedScope, only: string | undefined): AgentReport[] {
  const reuses = readReuses(store, spanOf(project));
  return activityIn(store, project)
    .filter(({ agent }) => !only || sameAgent(agent, only))
    .map((activity) => {
      const own = reusesInvolving(reuses, activity.agent);
      return {
        ...toEntry(store, project, activity),
        taskOutcomes: taskRecord(activity.tallies),
        memories: countOf(activity.tallies, { type: 'note' }),
        experienceReuses: { total: own.length, verified: own.filter(isVerified).length },
        active: machine.now() - activity.lastAt < DAY_MS,
      };
    });
}
