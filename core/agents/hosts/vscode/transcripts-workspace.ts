import { dirname, join, resolve } from 'node:path';
import { ConfigDocument } from '../../../base/config-files/document.ts';
import { json } from '../../../base/config-files/json.ts';
import { readTextIfPresent } from '../../../base/system/home.ts';
import { fields, parseFields, text } from '../../turns/fields.ts';

/** The path in a serialised URI. On Windows it is written `/c:/code/shop`. */
export const pathOf = (uri: unknown): string => text(fields(uri).path).replace(/^\/(?=[a-z]:)/i, '');

function localPath(uri: unknown): string | undefined {
  const url = URL.parse(text(uri));
  if (url?.protocol !== 'file:') return undefined;
  return pathOf({ path: (url.host && `//${url.host}`) + decodeURIComponent(url.pathname) });
}

function firstFolder(file: string): string | undefined {
  const path = text(new ConfigDocument(file, json, readTextIfPresent(file) ?? '').get(['folders', 0, 'path']));
  return path ? resolve(dirname(file), path) : undefined;
}

/** `storage` is `workspaceStorage/<hash>`. A remote workspace has no folder on this machine. */
export function workspaceFolder(storage: string): string | undefined {
  try {
    const { folder, workspace } = fields(parseFields(readTextIfPresent(join(storage, 'workspace.json'))));
    const file = localPath(workspace);
    return file ? firstFolder(file) : localPath(folder);
  } catch {
    // The turns make sense without it.
    return undefined;
  }
}
