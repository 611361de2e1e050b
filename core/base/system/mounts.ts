import { existsSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { readTextIfPresent } from './home.ts';

const unescaped = (field: string) =>
  field.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)));

/** How the path of `folder` ends on the other side of the mount that it lies in. `table` is Linux's mountinfo. */
export function endingOutside(folder: string, table: string): string | undefined {
  const mounts = table.split('\n').flatMap((line) => {
    const [, , , source, point] = line.split(' ').map(unescaped);
    return source && point && `${folder}/`.startsWith(point.replace(/\/?$/, '/')) ? { source, point } : [];
  });
  const mount = mounts.sort((a, b) => a.point.length - b.point.length).at(-1);
  if (!mount || mount.source === '/' || mount.point === '/') return undefined;
  // The source is given from the root of its disk, which may itself be mounted anywhere. So only its end can tell.
  const below = folder.slice(mount.point.length);
  return below
    ? `/${basename(mount.source)}${below}`
    : mount.source.split('/').slice(-2).join('/').replace(/^\/?/, '/');
}

/** Whether `folder` is what is called `outside` on the machine around this container. A moved or copied one is not. */
export function isMountOf(folder: string, outside: string): boolean {
  if (existsSync(outside) || !existsSync(folder)) return false;
  const ending = endingOutside(realpathSync(folder), readTextIfPresent('/proc/self/mountinfo') ?? '');
  return ending !== undefined && outside.endsWith(ending);
}
