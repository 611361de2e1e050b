import type Database from 'better-sqlite3';

export function upgradeProjects(_db: Database.Database): void {}
