import type { Store } from '../../base/store/store.ts';
import type { HostName } from '../../contract/host-names.ts';

interface InstallRecord {
  approve: number;
  /** A JSON list. */
  offeredTools: string;
  installedAt: number;
  reported: string | null;
}

/** A host's file that holds something of Mio's. */
export interface WrittenFile {
  path: string;
  home: string;
  /** The name of its copy without Mio's entries; null when Mio created it. */
  original: string | null;
  writtenHash: string;
  createdFolder: string | null;
}

export function installRecord(store: Store, host: HostName): InstallRecord | undefined {
  return store.get(
    'SELECT approve, offered_tools AS offeredTools, installed_at AS installedAt, reported FROM host_installs WHERE host = ?',
    host,
  );
}

export function recordedHosts(store: Store): HostName[] {
  return store.all<{ host: HostName }>('SELECT host FROM host_installs ORDER BY rowid').map(({ host }) => host);
}

export function writtenFiles(store: Store, host: HostName): WrittenFile[] {
  return store.all(
    `SELECT path, home, original, written_hash AS writtenHash, created_folder AS createdFolder
     FROM host_files WHERE host = ? ORDER BY rowid`,
    host,
  );
}
