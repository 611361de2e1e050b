import type Database from 'better-sqlite3';

export function upgradeTurns(_db: Database.Database): void {}
