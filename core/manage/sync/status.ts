import { redact } from '../../base/redaction/redact.ts';
import type { Mio } from '../../base/store/mio.ts';
import { isoTime } from '../../base/system/text.ts';
import { decoded, say, type Unworded } from '../../contract/message.ts';
import type { SyncLink, SyncStatus } from '../../contract/sync.ts';
import { notesWithRivals } from '../../memory/notes/rivals.ts';
import { forgottenToSend } from './forgetting.ts';
import { readState } from './ledger.ts';
import { type Link, readLink } from './link.ts';

function describe(mio: Mio, link: Link): Unworded<SyncLink> {
  const { store } = mio;
  const state = readState(store);
  const queued = store.get<{ count: number }>(
    "SELECT count(*) AS count FROM sync_outbox WHERE kind IN ('turns', 'notes')",
  );
  const machines = store.all<{ name: string; at: number }>(
    'SELECT name, max(written_at) AS at FROM sync_machines WHERE id != ? GROUP BY name ORDER BY name',
    link.id,
  );
  const damaged = store.all<{ name: string; problem: string }>(
    'SELECT name, problem FROM sync_files WHERE problem IS NOT NULL ORDER BY name',
  );
  return {
    remote: redact(link.remote),
    encrypted: link.key !== null,
    machine: link.name,
    machines: machines.map(({ name, at }) => ({ name, writtenAt: isoTime(at) })),
    syncedAt: state?.synced_at ? isoTime(state.synced_at) : null,
    pending: (queued?.count ?? 0) + forgottenToSend(mio).length,
    problem: decoded(state?.problem ?? null),
    damaged: damaged.map(({ name, problem }) =>
      say('{name} is damaged. {problem}', { name, problem: decoded(problem) }),
    ),
  };
}

export function syncStatus(mio: Mio): Unworded<SyncStatus> {
  const link = readLink(mio.machine);
  return { link: link ? describe(mio, link) : null, conflicts: notesWithRivals(mio.store) };
}
