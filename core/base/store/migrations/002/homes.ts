import type Database from 'better-sqlite3';

export function upgradeHomes(db: Database.Database): void {
  db.exec('ALTER TABLE jobs ADD COLUMN home TEXT');
}
