import type Database from 'better-sqlite3';

export function upgradeSupervision(_db: Database.Database): void {}
