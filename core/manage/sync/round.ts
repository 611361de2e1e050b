import type { Progress } from '../../base/operations/handlers.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Env } from '../../base/system/machine.ts';
import type { SyncReport } from '../../contract/sync.ts';
import type { Files } from './files.ts';
import type { Link } from './link.ts';
import type { Repository } from './repository.ts';

/** Whoever asks for a sync: a user at a door, or the runtime. */
export interface Asker {
  mio: Mio;
  /** Where git finds the user's credentials. */
  env: Env;
  signal: AbortSignal;
  progress(progress: Progress): void;
}

export type Tally = Pick<SyncReport, 'sent' | 'received' | 'forgotten'>;

/** One sync. */
export interface Round extends Asker {
  link: Link;
  repository: Repository;
  files: Files;
  tally: Tally;
}
