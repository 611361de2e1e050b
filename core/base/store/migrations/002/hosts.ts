import type Database from 'better-sqlite3';

export function upgradeHosts(db: Database.Database): void {
  db.exec(`
    ALTER TABLE written_back ADD COLUMN root_key TEXT;

    -- When "mio continue" made it.
    ALTER TABLE handoffs ADD COLUMN awaited_at INTEGER;

    -- The tools that the last install offered to approve. One that is missing from the host's files was taken out.
    ALTER TABLE host_installs ADD COLUMN offered_tools TEXT NOT NULL DEFAULT '[]';
    UPDATE host_installs SET offered_tools = json_array(
      'memory_query', 'memory_get', 'memory_record', 'policy_check', 'monitor_read', 'monitor_stop',
      'watch_file', 'watch_manage', 'wait', 'status', 'handoff', 'more'
    ) WHERE approve;

    -- Installing into WorkBuddy switched this on unasked, and a choice cannot be told from that.
    UPDATE settings
    SET value = (SELECT json_group_array(host.value) FROM json_each(settings.value) AS host WHERE host.value != 'workbuddy')
    WHERE name = 'writeBackHosts' AND EXISTS (SELECT 1 FROM host_installs WHERE host = 'workbuddy');
  `);
}
