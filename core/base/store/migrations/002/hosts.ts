import type Database from 'better-sqlite3';

export function upgradeHosts(_db: Database.Database): void {}
