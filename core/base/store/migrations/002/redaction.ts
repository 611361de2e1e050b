import type Database from 'better-sqlite3';

export function upgradeRedaction(_db: Database.Database): void {}
