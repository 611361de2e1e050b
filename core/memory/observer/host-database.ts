import Database from 'better-sqlite3';
import type { DatabaseTranscripts, Query } from '../../agents/adapter/transcripts.ts';
import { envToRun, savedExecutable } from '../../agents/hosts/executables.ts';
import { type Fields, items } from '../../agents/turns/fields.ts';
import type { Mio } from '../../base/store/mio.ts';
import { codeOf } from '../../contract/errors.ts';
import { toHostName } from '../../contract/host-names.ts';
import type { Source } from './places.ts';

const BUSY_TIMEOUT_MS = 1000;
const COMMAND_TIMEOUT_MS = 30_000;
const MAX_COMMAND_OUTPUT = 256 * 1024 * 1024;

/** A host that is writing or checkpointing. It passes, so the read is tried again. */
export function isLocked(error: unknown): boolean {
  return /^SQLITE_(?:BUSY|LOCKED|IOERR|PROTOCOL|CANTOPEN|READONLY_)/.test(codeOf(error) ?? '');
}

async function commandQuery(
  mio: Mio,
  source: Source,
  { queryArguments }: DatabaseTranscripts,
): Promise<Query | undefined> {
  const host = toHostName(source.host);
  const found = host && savedExecutable(mio, host);
  if (!queryArguments || !found) return undefined;
  const { sync: spawnSync } = (await import('cross-spawn')).default;
  return (sql) => {
    // A newline would end the command on Windows.
    const { args, env } = queryArguments(source.path, sql.replace(/\n\s*/g, ' '));
    const { stdout, status } = spawnSync(found.executable, args, {
      cwd: mio.machine.home,
      env: { ...envToRun(found, mio.machine.env), ...env },
      encoding: 'utf8',
      timeout: COMMAND_TIMEOUT_MS,
      maxBuffer: MAX_COMMAND_OUTPUT,
      windowsHide: true,
    });
    if (status !== 0)
      throw new Database.SqliteError(`database is locked, and ${found.executable} could not read it`, 'SQLITE_BUSY');
    return items(JSON.parse(stdout));
  };
}

/** Read-only, with no falling back: closing a writable connection can delete the host's live write-ahead log. */
export async function openHostDatabase(
  mio: Mio,
  source: Source,
  transcripts: DatabaseTranscripts,
): Promise<{ query: Query; close(): void }> {
  let db: Database.Database | undefined;
  try {
    const opened = new Database(source.path, { readonly: true, fileMustExist: true, timeout: BUSY_TIMEOUT_MS });
    db = opened;
    opened.pragma('schema_version');
    return { query: (sql) => opened.prepare<[], Fields>(sql).all(), close: () => opened.close() };
  } catch (error) {
    db?.close();
    const query = isLocked(error) && (await commandQuery(mio, source, transcripts));
    if (!query) throw error;
    return { query, close() {} };
  }
}
