import { homedir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import type { Env } from '../../../base/system/machine.ts';
import { parsePayload, textOf } from '../../hooks/payload.ts';
import { fields } from '../../turns/fields.ts';
import { mainFolder } from './folder.ts';

interface StoredSession {
  cwd?: string | undefined;
  /** The session whose sub-agent this is. */
  delegatedBy?: string | undefined;
}

/** What Hermes's own database says of a session. Nothing, when that is missing, locked or of another shape. */
export function storedSession(env: Env, id: string): StoredSession {
  let db: Database.Database | undefined;
  try {
    const folder = mainFolder({ env, home: env.HOME ?? homedir(), platform: process.platform });
    db = new Database(join(folder, 'state.db'), { readonly: true, fileMustExist: true, timeout: 50 });
    const row = fields(db.prepare('SELECT * FROM sessions WHERE id = ?').get(id));
    return { cwd: textOf(row.cwd), delegatedBy: textOf(parsePayload(textOf(row.model_config) ?? '')._delegate_from) };
  } catch {
    return {};
  } finally {
    db?.close();
  }
}
