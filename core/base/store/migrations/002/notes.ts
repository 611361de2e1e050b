import type Database from 'better-sqlite3';

export function upgradeNotes(_db: Database.Database): void {}
