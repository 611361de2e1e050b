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
