// koffi lets Mio call Windows for job objects and Ctrl-C. Run as a program, as packing does, this fetches its bindings.
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lockedPackages, withLockedPackage } from './pty-bindings.ts';

const root = join(import.meta.dirname, '..');
const folder = join(root, 'dist', 'koffi');

function placeBinding(arch: string): void {
  const path = `node_modules/@koromix/koffi-win32-${arch}`;
  const version = lockedPackages()[path]?.version ?? '';
  const stamp = join(folder, `win32-${arch}.version`);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === version) return;
  mkdirSync(folder, { recursive: true });
  const copy = (from: string) =>
    copyFileSync(join(from, `win32_${arch}`, 'koffi.node'), join(folder, `win32-${arch}.node`));
  if (existsSync(join(root, path))) copy(join(root, path));
  else withLockedPackage(path, copy);
  copyFileSync(join(root, 'node_modules', 'koffi', 'LICENSE.txt'), join(folder, 'LICENSE.txt'));
  writeFileSync(stamp, version);
}

export function copyOwnKoffiBinding(): void {
  if (process.platform === 'win32') placeBinding(process.arch);
}

export function fetchKoffiBindings(archs = ['x64', 'arm64']): void {
  for (const arch of archs) placeBinding(arch);
}

if (import.meta.main) fetchKoffiBindings();
