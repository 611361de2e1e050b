import type Database from 'better-sqlite3';

export function upgradeData(_db: Database.Database): void {}
