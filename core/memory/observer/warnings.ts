import type { Store } from '../../base/store/store.ts';
import type { SourceName } from '../../contract/host-names.ts';
import { decoded, type Unworded } from '../../contract/message.ts';
import type { TranscriptWarning } from '../../contract/observer.ts';

/** A new format troubles every transcript alike, so a few examples say it all. */
const MAX_WARNINGS = 10;

/** What could not be read or understood in a host's transcripts, the latest first. */
export function hostWarnings(store: Store, host: SourceName): Unworded<TranscriptWarning>[] {
  const rows = store.all<{ path: string; message: string }>(
    `SELECT path, warning AS message FROM transcripts WHERE host = ? AND warning IS NOT NULL
     GROUP BY path, warning ORDER BY max(read_at) DESC LIMIT ?`,
    host,
    MAX_WARNINGS,
  );
  return rows.map(({ path, message }) => ({ path, message: decoded(message) }));
}
