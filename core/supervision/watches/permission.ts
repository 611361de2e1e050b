import { basename, dirname, join } from 'node:path';
import type { Call } from '../../base/operations/handlers.ts';
import { projectOf } from '../../base/projects/identity.ts';
import { realFolder } from '../../base/projects/locate.ts';
import { readSettings } from '../../base/settings/settings.ts';
import { statOf } from '../../base/system/stat.ts';
import { MioError } from '../../contract/errors.ts';
import { type Message, say } from '../../contract/message.ts';
import { authorizeRead, isPerson } from '../approvals/authorize.ts';
import { isConfined } from '../processes/confinement.ts';
import { type Access, accessFrom, MAY_HOLD_CREDENTIALS, refusalOf } from './access.ts';
import { selectWatches, type WatchRow } from './rows.ts';
import { readSpec } from './spec.ts';

type Asking = Pick<Call, 'mio' | 'caller'>;

export const WITHHELD = say(
  "Its file's lines are not shown: the watch is not yours, and the file needs the user's approval.",
);

/** Whether Mio would be reading for the caller what the caller may be kept from reading itself. */
function isGuarded({ mio, caller }: Asking): boolean {
  if (isPerson(caller)) return false;
  // Whoever may start any job can read any file.
  if (caller.door === 'dashboard') return readSettings(mio.store).commands !== 'host';
  return caller.door === 'mcp' || caller.host !== undefined || isConfined(caller, mio.machine);
}

function refusalNow({ mio: { machine } }: Asking, access: Access, path: string): Message | undefined {
  const stats = statOf(path);
  const refusal = refusalOf(machine, access, realFolder(path), stats?.isFile() ? Number(stats.nlink) : 1);
  // A host's rule for `.env` also covers a link of that name.
  const asNamed = refusalOf(machine, access, join(realFolder(dirname(path)), basename(path)));
  return refusal ?? (asNamed === MAY_HOLD_CREDENTIALS ? asNamed : undefined);
}

/** Whether the watch is this caller's. Clients that name no session are told apart by their project alone. */
function owns({ mio, caller }: Asking, { sessionId, projectId, settings }: WatchRow): boolean {
  if (sessionId) return sessionId === caller.sessionId;
  const place = caller.cwd === null ? projectId : projectOf(mio, caller.cwd).id;
  return settings.access !== undefined && caller.sessionId === undefined && place === projectId;
}

/** What the caller's new watch of `path` may read. Asks the user where it must, and throws `denied` without a yes. */
export async function obtainAccess(call: Call, path: string): Promise<Access | undefined> {
  if (!isGuarded(call)) return undefined;
  const access = accessFrom(call.mio.machine, call.caller.cwd);
  const refusal = refusalNow(call, access, path);
  if (!refusal) return access;
  const file = realFolder(path);
  const approved = selectWatches(call.mio.store, "finished_at IS NULL AND settings ->> '$.access.file' = @file", {
    file,
  });
  if (!approved.some((watch) => owns(call, watch)))
    await authorizeRead(call, file, say('{subject} {problem}.', { subject: path, problem: refusal }));
  return { ...access, file };
}

/** Whether the caller may see lines of the watch's file: it is the caller's watch, or a file that it could watch unasked. */
export function maySeeOutput(call: Asking, watch: WatchRow): boolean {
  if (watch.kind !== 'file' || !isGuarded(call) || owns(call, watch)) return true;
  const { machine } = call.mio;
  const path = readSpec(machine, watch.id)?.path ?? watch.target;
  return refusalNow(call, accessFrom(machine, call.caller.cwd), path) === undefined;
}

/** New patterns would pick other lines of the file. */
export function refuseForeignFile(call: Asking, watch: WatchRow): void {
  if (maySeeOutput(call, watch)) return;
  throw new MioError(
    'denied',
    say("Watch {id} is not yours, and its file needs the user's approval. Start your own.", { id: watch.id }),
  );
}
