import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Machine } from '../../base/system/machine.ts';
import type { Copy } from '../../contract/package.ts';

export function copyOf({ programs, isElectron }: Machine): Copy {
  const root = join(programs, '..', '..');
  if (basename(join(root, '..')) === 'node_modules') return 'npm';
  // A clone's window runs in Electron too.
  return isElectron && !existsSync(join(root, '.git')) ? 'app' : 'clone';
}
