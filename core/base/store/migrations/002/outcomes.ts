import type Database from 'better-sqlite3';

export function upgradeOutcomes(_db: Database.Database): void {}
