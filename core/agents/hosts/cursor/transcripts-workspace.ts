import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const flatten = (name: string) =>
  name
    .replace(/[^a-zA-Z0-9]+/g, '-')
    .replace(/^-|-$/g, '')
    .toLowerCase();

function foldersIn(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => entry.isDirectory() || entry.isSymbolicLink()).map(({ name }) => name);
  } catch {
    return [];
  }
}

function matchesBelow(folder: string, rest: string): string[] {
  return foldersIn(folder).flatMap((name) => {
    const flat = flatten(name);
    if (flat === rest) return [join(folder, name)];
    // A name such as 项目 leaves no trace. Not through links, which could lead in a circle.
    if (!flat)
      return lstatSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory()
        ? matchesBelow(join(folder, name), rest)
        : [];
    return rest.startsWith(`${flat}-`) ? matchesBelow(join(folder, name), rest.slice(flat.length + 1)) : [];
  });
}

/**
 * Cursor names a workspace by its path with dashes for all but ASCII letters and digits, so only the disk can tell which folder that
 * was. Undefined when none fits, or several do.
 */
export function findWorkspace(flattened: string, root: string): string | undefined {
  const name = flatten(flattened);
  const drive = root.includes('\\') ? /^[a-z](?=-)/.exec(name)?.[0] : undefined;
  const matches = drive ? matchesBelow(`${drive.toUpperCase()}:\\`, name.slice(2)) : matchesBelow(root, name);
  return matches.length === 1 ? matches[0] : undefined;
}
