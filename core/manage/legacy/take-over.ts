import { existsSync } from 'node:fs';
import type { Mio } from '../../base/store/mio.ts';
import { databasePath } from '../../base/store/open.ts';
import { hasImported, importLegacyHome } from './import.ts';
import { isOldHome } from './old-home.ts';
import { matchOldProjects } from './project-names.ts';

function importOldHomeOnce(mio: Mio): void {
  const { mioHome } = mio.machine;
  if (!isOldHome(mioHome) || hasImported(mio.store, mioHome)) return;
  const { imported, problems } = importLegacyHome(mio, mioHome);
  mio.log.info(`Imported ${imported} records of mio-agent-runtime, with ${problems.length} problems`);
}

/**
 * Brings mio-agent-runtime's records to where a caller in `cwd` will look for them. It creates no store without
 * need, and never fails the caller: the next call tries again.
 */
export function takeOverOldHome(mio: Mio, cwd: string | null): void {
  try {
    importOldHomeOnce(mio);
    if (cwd && existsSync(databasePath(mio.machine))) matchOldProjects(mio, cwd);
  } catch (error) {
    mio.log.error("Taking over mio-agent-runtime's records failed", error);
  }
}
