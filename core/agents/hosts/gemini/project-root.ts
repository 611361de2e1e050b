import { hash } from 'node:crypto';
import { basename, join } from 'node:path';
import { readTextIfPresent } from '../../../base/system/home.ts';
import { fields, parseFields } from '../../turns/fields.ts';

/** `folder` is `tmp/<name>`; older versions named it by the hash of the path. */
export function projectRoot(folder: string): string | undefined {
  const marked = readTextIfPresent(join(folder, '.project_root'))?.trim();
  if (marked) return marked;
  const registry = parseFields(readTextIfPresent(join(folder, '..', '..', 'projects.json')));
  return Object.entries(fields(registry?.projects)).find(([root, name]) =>
    [name, hash('sha256', root)].includes(basename(folder)),
  )?.[0];
}
