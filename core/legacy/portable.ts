/** The tables of insights and of the old tool that an export carries, each with the columns that identify a row. */
export const PORTABLE_TABLES = {
  traces: ['id'],
  subscriptions: ['id'],
  digested_events: ['subscription_id', 'event_id'],
  reuses: ['id'],
  registered_agents: ['id'],
  ideas: ['id'],
  legacy_records: ['id'],
  legacy_project_names: ['name'],
  legacy_imported_ids: ['id'],
} as const;

/** For the tables whose rows change: when an arriving row, `excluded`, is a later version of the stored one. */
export const IS_LATER_VERSION: Partial<Record<string, string>> = {
  subscriptions: 'excluded.updated_at > updated_at',
  registered_agents: 'excluded.last_seen_at > last_seen_at',
  reuses: `max(coalesce(excluded.confirmed_at, 0), coalesce(excluded.dismissed_at, 0))
    > max(coalesce(confirmed_at, 0), coalesce(dismissed_at, 0))`,
};
