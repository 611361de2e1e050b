import type { Call } from '../../base/operations/handlers.ts';
import { UNCLOSED } from './rows.ts';

/**
 * Only the runtime keeps jobs, watches and reminders up to date, so a reader starts one where any of them is live. If
 * that fails, as inside a sandbox, what is stored is still worth showing.
 */
export async function reviveRuntime({ mio, invoke }: Call): Promise<void> {
  const isNeeded = mio.store.get(
    `SELECT 1 FROM watches WHERE ${UNCLOSED} AND finished_at IS NULL
     UNION ALL SELECT 1 FROM jobs WHERE status = 'running'
     UNION ALL SELECT 1 FROM episodes WHERE state = 'snoozed' LIMIT 1`,
  );
  if (isNeeded) await invoke('runtime.info', {}).catch(() => {});
}
