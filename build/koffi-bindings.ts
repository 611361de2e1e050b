// koffi lets Mio call Windows for job objects and Ctrl-C, and Linux for a job's output.
// Run as a program, as packing does, this fetches its bindings.
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lockedPackages, withLockedPackage } from './pty-bindings.ts';

const root = join(import.meta.dirname, '..');
const folder = join(root, 'dist', 'koffi');

const SYSTEMS = ['win32-x64', 'win32-arm64', 'linux-x64', 'linux-arm64'];

function placeBinding(system: string): void {
  const path = `node_modules/@koromix/koffi-${system}`;
  const version = lockedPackages()[path]?.version ?? '';
  const stamp = join(folder, `${system}.version`);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === version) return;
  mkdirSync(folder, { recursive: true });
  const copy = (from: string) =>
    copyFileSync(join(from, system.replace('-', '_'), 'koffi.node'), join(folder, `${system}.node`));
  if (existsSync(join(root, path))) copy(join(root, path));
  else withLockedPackage(path, copy);
  copyFileSync(join(root, 'node_modules', 'koffi', 'LICENSE.txt'), join(folder, 'LICENSE.txt'));
  writeFileSync(stamp, version);
}

export function copyOwnKoffiBinding(): void {
  const system = `${process.platform}-${process.arch}`;
  if (SYSTEMS.includes(system)) placeBinding(system);
}

export function fetchKoffiBindings(systems = SYSTEMS): void {
  for (const system of systems) placeBinding(system);
}

if (import.meta.main) fetchKoffiBindings();
