// Making a database and a repository takes a tenth of a second, and there are thousands of sandboxes. So each test
// process makes one of each for real, and copies it from then on.
import { existsSync, globSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { openMio } from '../../core/base/store/mio.ts';
import { databasePath } from '../../core/base/store/open.ts';

let emptyDatabase = null;
let repositoryFiles = null;

/** `openMio`. A home that nothing has touched by its first use gets the copy; any other is opened as it is. */
export function openFromTemplate(machine) {
  const mio = openMio(machine, 'test');
  const open = Object.getOwnPropertyDescriptor(mio, 'store').get;
  function openFirst() {
    Object.defineProperty(mio, 'store', { get: open });
    if (existsSync(machine.mioHome)) return open();
    if (emptyDatabase) {
      mkdirSync(machine.mioHome, { recursive: true, mode: 0o700 });
      writeFileSync(databasePath(machine), emptyDatabase, { mode: 0o600, flag: 'wx' });
    }
    emptyDatabase ??= open().db.serialize();
    return open();
  }
  return Object.defineProperty(mio, 'store', { get: openFirst });
}

/** Fills `folder` with what `make` put into the first one. */
export function repositoryFromTemplate(folder, make) {
  if (!repositoryFiles) {
    make(folder);
    repositoryFiles = globSync('.git/**', { cwd: folder, exclude: ['**/*.sample'] }).map((name) => ({
      name,
      bytes: statSync(join(folder, name)).isFile() ? readFileSync(join(folder, name)) : null,
    }));
    return folder;
  }
  for (const { name, bytes } of repositoryFiles) {
    const path = join(folder, name);
    mkdirSync(bytes ? dirname(path) : path, { recursive: true });
    if (bytes) writeFileSync(path, bytes);
  }
  return folder;
}
