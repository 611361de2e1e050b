import type Database from 'better-sqlite3';

const INDEX_COMMITS = `INSERT INTO turn_commits
  SELECT new.seq, value ->> 'hash', value ->> 'subject' FROM json_each(new.commits);`;

export function upgradeOutcomes(db: Database.Database): void {
  db.exec(`
ALTER TABLE turns ADD COLUMN commits TEXT NOT NULL DEFAULT '[]';
ALTER TABLE turns ADD COLUMN pull_requests TEXT NOT NULL DEFAULT '[]';
-- What bears on its session's verdict. Null for a turn of the first schema, which is judged by its steps.
ALTER TABLE turns ADD COLUMN checks TEXT;

-- An index of turns.commits. Triggers keep it, whoever stores, imports or deletes a turn.
CREATE TABLE turn_commits (turn_seq INTEGER NOT NULL, hash TEXT, subject TEXT NOT NULL) STRICT;
CREATE INDEX turn_commits_by_turn ON turn_commits (turn_seq);
CREATE INDEX turn_commits_by_hash ON turn_commits (hash);
CREATE INDEX turn_commits_by_subject ON turn_commits (subject);
CREATE TRIGGER commits_added AFTER INSERT ON turns WHEN new.commits != '[]' BEGIN
  ${INDEX_COMMITS}
END;
CREATE TRIGGER commits_changed AFTER UPDATE OF commits ON turns WHEN new.commits != old.commits BEGIN
  DELETE FROM turn_commits WHERE turn_seq = old.seq;
  ${INDEX_COMMITS}
END;
CREATE TRIGGER commits_removed AFTER DELETE ON turns WHEN old.commits != '[]' BEGIN
  DELETE FROM turn_commits WHERE turn_seq = old.seq;
END;
`);
}
