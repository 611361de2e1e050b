import type { SqlValue } from '../../base/store/store.ts';
import { isObject } from '../../base/system/objects.ts';
import type { InsightTable } from '../insights/adopt.ts';
import { agentName } from '../insights/agent-names.ts';
import type { OldFields } from './old-fields.ts';

export type Columns = Record<string, SqlValue>;

/** One kind of record in mio-agent-runtime's home, and the table that takes it. */
export interface OldKind {
  name: string;
  files: string[];
  table: 'notes' | 'legacy_records' | InsightTable;
  /** The field that says when a record was made. */
  timeField: string;
  /** A column that moves on when the record is changed in Mio. */
  changedAt?: string;
  /** All columns but `id`, `project_id` and `created_at`. `rest()` must come last. */
  columns(fields: OldFields, time: number): Columns;
}

function keptWhole(name: string, kind: string, ...files: string[]): OldKind {
  return {
    name,
    files,
    table: 'legacy_records',
    timeField: 'timestamp',
    columns: ({ record }) => ({ kind, record: JSON.stringify(record) }),
  };
}

function innerText(value: unknown, name: string): string | null {
  return isObject(value) && typeof value[name] === 'string' ? value[name] : null;
}

export const OLD_KINDS: readonly OldKind[] = [
  {
    name: 'memories',
    files: ['memory.jsonl'],
    table: 'notes',
    timeField: 'timestamp',
    changedAt: 'updated_at',
    columns: (fields, time) => ({
      content: fields.required('content'),
      kind: fields.keyword('kind') ?? 'note',
      tags: fields.list('tags'),
      host: agentName(fields.peek('source')),
      archived_at: fields.flag('archived') ? (fields.time('archivedAt') ?? time) : null,
      updated_at: time,
      extra: fields.rest(),
    }),
  },
  {
    name: 'traces',
    files: ['traces.jsonl'],
    table: 'traces',
    timeField: 'timestamp',
    columns: (fields, time) => ({
      trace_id: fields.text('trace_id') ?? '',
      event_type: fields.required('event_type').toLowerCase(),
      outcome: fields.keyword('outcome'),
      payload: JSON.stringify(fields.take('payload') ?? {}),
      agent: fields.text('agent'),
      host: fields.text('host'),
      session_id: innerText(fields.record.payload, 'sessionId'),
      stored_at: time,
      extra: fields.rest(),
    }),
  },
  {
    name: 'reuses',
    files: ['experience_reuse.jsonl', 'experience-reuse.jsonl'],
    table: 'reuses',
    timeField: 'timestamp',
    changedAt: 'confirmed_at',
    columns: (fields, time) => ({
      source_agent: fields.required('sourceAgent'),
      target_agent: fields.required('targetAgent'),
      experience_id: fields.required('experienceId'),
      reuse: Number(fields.flag('reuse')),
      behavior_changed: Number(fields.flag('behaviorChanged')),
      outcome_improved: Number(fields.flag('outcomeImproved')),
      source: fields.keyword('source') ?? 'agent_report',
      trace_id: fields.text('traceId'),
      notes: fields.text('notes'),
      confirmed_at: fields.flag('confirmed') ? (fields.time('confirmedAt') ?? time) : null,
      confirmed_by: fields.text('confirmedBy'),
      extra: fields.rest(),
    }),
  },
  {
    name: 'agents',
    files: ['agents.jsonl'],
    table: 'registered_agents',
    timeField: 'registeredAt',
    changedAt: 'last_seen_at',
    columns: (fields, time) => ({
      agent: fields.required('agentId'),
      host_type: fields.text('hostType') ?? 'mcp',
      capabilities: fields.list('capabilities'),
      session_count: fields.count('sessionCount') ?? 1,
      last_seen_at: fields.time('lastSeenAt') ?? time,
      extra: fields.rest(),
    }),
  },
  {
    name: 'subscriptions',
    files: ['subscriptions.jsonl'],
    table: 'subscriptions',
    timeField: 'createdAt',
    changedAt: 'updated_at',
    columns: (fields, time) => ({
      agent: fields.required('agent'),
      event_types: fields.list('eventTypes').toLowerCase(),
      topic: fields.text('topic'),
      updated_at: fields.time('updatedAt') ?? time,
      expires_at: fields.time('expiresAt'),
      extra: fields.rest(),
    }),
  },
  {
    name: 'ideas',
    files: ['ideas.jsonl'],
    table: 'ideas',
    timeField: 'timestamp',
    // Only part of this shape is known, so whatever does not fit a column stays among the rest.
    columns: (fields) => ({
      goal: fields.peek('goal') ?? innerText(fields.record.provenance, 'goal') ?? '',
      strategy: innerText(fields.record.provenance, 'strategy') ?? fields.peek('strategy'),
      title: fields.text('title') ?? '',
      description: fields.text('description') ?? '',
      constraints: '[]',
      source_ids: '[]',
      extra: fields.rest(),
    }),
  },
  keptWhole('suggestions', 'suggestion', 'suggestions.jsonl', 'evolution_suggestions.jsonl'),
  keptWhole('routingPreferences', 'routing-preference', 'routing_preferences.jsonl'),
  keptWhole('shadowSamples', 'shadow', 'evolution_shadow.jsonl'),
  keptWhole('dualWriteSamples', 'dual-write', 'evolution_dual_write.jsonl'),
];
