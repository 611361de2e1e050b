import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { bytesOf, NEW_FILE, type TextFile } from '../../base/config-files/text-file.ts';
import { checkWritable, removeDrafts, writeFile } from '../../base/config-files/write-file.ts';
import type { Mio } from '../../base/store/mio.ts';
import { privateFolder } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';
import { MioError } from '../../contract/errors.ts';
import type { HostName } from '../../contract/host-names.ts';
import { say } from '../../contract/message.ts';
import { readHostFile } from './host-file.ts';
import { BACKUP_FOLDER, type FilePlan, hashOf, isChange } from './plan.ts';

const BACKUPS_KEPT = 5;

/** A new file is private, since hosts put keys in theirs. */
function write(machine: Machine, path: string, file: TextFile | undefined): void {
  if (file) writeFile(machine, path, bytesOf(file), 0o600);
  else rmSync(path, { force: true });
}

/** Copies stay in Mio's private folder: they hold the host's keys, and its folder may be a dotfiles repository. */
const copyName = (host: HostName, path: string) => `${host}-${hashOf(path).slice(0, 8)}-${basename(path)}`;

function backUp(machine: Machine, host: HostName, path: string, file: TextFile): string {
  const folder = privateFolder(machine, BACKUP_FOLDER);
  const prefix = `${copyName(host, path)}.bak-`;
  const backup = join(folder, prefix + new Date(machine.now()).toISOString().replaceAll(':', ''));
  write(machine, backup, file);
  const earlier = readdirSync(folder).filter((name) => name.startsWith(prefix));
  for (const name of earlier.sort().slice(0, -BACKUPS_KEPT)) rmSync(join(folder, name));
  return backup;
}

function outermostMissing(path: string): string | null {
  const folder = dirname(path);
  return existsSync(folder) ? null : (outermostMissing(folder) ?? folder);
}

function removeEmptyFolders(folder: string, outermost: string): void {
  if (!folder.startsWith(outermost) || !existsSync(folder) || readdirSync(folder).length > 0) return;
  rmdirSync(folder);
  removeEmptyFolders(dirname(folder), outermost);
}

function remember({ store, machine }: Mio, host: HostName, plan: FilePlan, createdFolder: string | null): void {
  const { path, home, current, next, original } = plan;
  const name = `${copyName(host, path)}.original`;
  const copy = join(privateFolder(machine, BACKUP_FOLDER), name);
  if (next === undefined || next === original) {
    store.run('DELETE FROM host_files WHERE host = ? AND path = ?', host, path);
    rmSync(copy, { force: true });
    return;
  }
  if (original !== undefined) write(machine, copy, { ...NEW_FILE, ...current, text: original });
  store.run(
    `INSERT INTO host_files VALUES (@host, @path, @home, @original, @hash, @createdFolder)
     ON CONFLICT DO UPDATE SET original = @original, written_hash = @hash`,
    { host, path, home, original: original === undefined ? null : name, hash: hashOf(next), createdFolder },
  );
}

/** Changes all of the files or none, inside the caller's transaction. Returns each backup by its file's path. */
export function applyPlans(mio: Mio, host: HostName, plans: FilePlan[]): Map<string, string> {
  const { machine } = mio;
  const changes = plans.filter(isChange);
  for (const { path } of changes) checkWritable(path);
  for (const { path } of plans) removeDrafts(machine, path);
  const createdFolders = new Map(plans.map(({ path }) => [path, outermostMissing(path)]));
  const backups = new Map(
    changes.flatMap(({ path, current }) => (current ? [[path, backUp(machine, host, path, current)] as const] : [])),
  );
  const done: FilePlan[] = [];
  try {
    for (const plan of changes) {
      const { path, current, next } = plan;
      if (readHostFile(path)?.text !== current?.text) {
        throw new MioError(
          'conflict',
          say('{path} keeps changing while Mio edits it. Close the host and try again.', { path }),
        );
      }
      write(machine, path, next === undefined ? undefined : { ...NEW_FILE, ...current, text: next });
      done.push(plan);
    }
    for (const plan of plans) {
      if (isChange(plan) || !plan.record || plan.next === plan.original) {
        remember(mio, host, plan, createdFolders.get(plan.path) ?? null);
      }
    }
  } catch (error) {
    // Last first, so that on a full disk each finds the room that it had.
    for (const { path, current } of done.toReversed()) write(machine, path, current);
    for (const [path, folder] of createdFolders) if (folder) removeEmptyFolders(dirname(path), folder);
    throw error;
  }
  for (const { path, record, next } of plans) {
    if (next === undefined && record?.createdFolder) removeEmptyFolders(dirname(path), record.createdFolder);
  }
  return backups;
}
