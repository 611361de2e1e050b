// When a job that has ended is started again, and whether it may be.
import type { Mio } from '../../base/store/mio.ts';
import { type Message, say } from '../../contract/message.ts';
import { recordRequest } from '../approvals/audit.ts';
import { commandRefusal } from '../approvals/authorize.ts';
import { commandText } from './command-line.ts';
import type { Ending, Spec } from './files.ts';
import type { JobRow } from './rows.ts';

const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;

/** In milliseconds. Undefined when the job is to stay ended. */
export function restartDelay({ crashes, max_restarts }: JobRow, spec: Spec, ending: Ending): number | undefined {
  const isUnwanted = ending.exitCode !== 0 || spec.stack?.restartsAlways;
  if (!isUnwanted || crashes >= max_restarts) return undefined;
  return Math.min(FIRST_BACKOFF_MS * 2 ** crashes, LONGEST_BACKOFF_MS);
}

/** The settings may have changed since the job was started. Either answer goes into the audit log. */
export async function restartRefusal(mio: Mio, row: JobRow, spec: Spec): Promise<Message | undefined> {
  const command = commandText(spec);
  const refusal = spec.governed ? await commandRefusal(mio, command) : undefined;
  const caller = { door: 'runtime', host: row.owner_host ?? undefined, sessionId: row.owner_session ?? undefined };
  const toRun = { command, shown: row.command, cwd: spec.cwd, purpose: 'restart' };
  recordRequest({ mio, caller }, toRun, refusal ? 'refused' : 'allowed', refusal ?? say('Restarted after a failure.'));
  return refusal;
}
