import type Database from 'better-sqlite3';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import type { Topic } from '../../contract/topics.ts';
import { syncFile } from '../system/durable.ts';
import { takeWriteLock } from './write-lock.ts';

export type SqlValue = string | number | bigint | Buffer | null;
type Parameters = SqlValue[] | [named: object];

const MAX_CACHED_STATEMENTS = 500;

/** A connection to `mio.db`. All writes go through `write`. */
export class Store {
  readonly db: Database.Database;
  readonly #version: number;
  readonly #statements = new Map<string, Database.Statement<unknown[]>>();
  readonly #commitListeners = new Set<() => void>();
  readonly #changed = new Set<Topic>();
  #hasUnsyncedCommit = false;

  constructor(db: Database.Database, version: number) {
    this.db = db;
    this.#version = version;
  }

  get<Row>(sql: string, ...parameters: Parameters): Row | undefined {
    return this.#prepare(sql).get(...parameters) as Row | undefined;
  }

  all<Row>(sql: string, ...parameters: Parameters): Row[] {
    return this.#prepare(sql).all(...parameters) as Row[];
  }

  /** Runs one changing statement inside `write`. */
  run(sql: string, ...parameters: Parameters): Database.RunResult {
    if (!this.db.inTransaction) throw new Error(`Outside Store.write: ${sql}`);
    return this.#prepare(sql).run(...parameters);
  }

  /** Inserts a row inside `write`, unless its key is taken. Returns whether it went in. */
  insertNew(table: string, row: Record<string, SqlValue>): boolean {
    const names = Object.keys(row);
    const values = names.map((name) => `@${name}`);
    return this.run(`INSERT INTO ${table} (${names}) VALUES (${values}) ON CONFLICT DO NOTHING`, row).changes > 0;
  }

  /**
   * Runs `work` in a transaction and announces `topics` with it. The transaction is immediate, since a deferred one
   * fails at once when it meets another writer. A nested call joins the outer transaction.
   */
  write<Result>(topics: Topic | readonly Topic[], work: () => Result): Result {
    for (const topic of typeof topics === 'string' ? [topics] : topics) this.#changed.add(topic);
    if (this.db.inTransaction) return work();
    let result: Result;
    try {
      takeWriteLock(this.db);
      this.checkWriter();
      result = work();
      for (const topic of this.#changed) {
        this.run('INSERT INTO revisions VALUES (?, 1) ON CONFLICT DO UPDATE SET revision = revision + 1', topic);
      }
      this.#prepare('COMMIT').run();
      this.#hasUnsyncedCommit = true;
    } finally {
      this.#changed.clear();
      if (this.db.inTransaction) this.#prepare('ROLLBACK').run();
    }
    for (const listener of this.#commitListeners) listener();
    return result;
  }

  /**
   * Makes the commits so far last through a power cut. A commit alone does not wait for the disk, which spares hooks
   * and the reading of history. SQLite keeps no lock on its log, so that file may be opened and closed.
   */
  sync(): void {
    if (this.#hasUnsyncedCommit) syncFile(`${this.db.name}-wal`);
    this.#hasUnsyncedCommit = false;
  }

  columns(table: string): string[] {
    return this.all<{ name: string }>('SELECT name FROM pragma_table_info(?)', table).map(({ name }) => name);
  }

  /** The columns that tell a table's rows apart in any copy of the store, as a `seq` does not. */
  keyOf(table: string): string[] {
    const key = this.all<{ name: string }>('SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk', table);
    return key.map(({ name }) => (name === 'seq' ? 'id' : name));
  }

  onCommit(listener: () => void): () => void {
    this.#commitListeners.add(listener);
    return () => this.#commitListeners.delete(listener);
  }

  close(): void {
    this.db.close();
  }

  /** A sidecar can outlive the upgrade that migrated its database. */
  checkWriter(schema = this.#version): void {
    const oldest = this.get<{ version: number }>('SELECT version FROM oldest_writer')?.version ?? 0;
    if (oldest <= schema) return;
    throw new MioError(
      'store_newer',
      say('A newer Mio has upgraded the database. Restart this program, or its agent, to use the new version.'),
    );
  }

  #prepare(sql: string): Database.Statement<unknown[]> {
    let statement = this.#statements.get(sql);
    if (!statement) {
      if (this.#statements.size >= MAX_CACHED_STATEMENTS) this.#statements.clear();
      statement = this.db.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}
