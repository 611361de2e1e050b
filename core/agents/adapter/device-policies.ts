// What device management sets outside a host's own files: in the Windows registry, or in a macOS profile.

import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import type { Table } from '../../base/config-files/syntax.ts';
import type { Machine } from '../../base/system/machine.ts';
import { windowsTool } from '../../base/system/windows.ts';
import { fields, parseJson, text } from '../turns/fields.ts';

export interface PolicyPlace {
  /** The preference domain on macOS. */
  domain: string;
  /** Under `SOFTWARE\Policies` on Windows. */
  key?: string;
}

export interface Policy {
  /** The profile's file, or the registry's key. */
  path: string;
  values: Table;
}

const PROFILES = '/Library/Managed Preferences';

/** A value runs on to the next one, since a string may have several lines. */
const REGISTRY_VALUE = /^ {4}(\S.*?) {4}(REG_\w+)(?: {4})?([\s\S]*?)(?=^ {4}\S.*? {4}REG_|^HKEY_|(?![\s\S]))/gm;

/** Empty when there is no such key or file. */
function printedBy(program: string, words: string[]): string {
  try {
    return execFileSync(program, words, {
      encoding: 'utf8',
      timeout: 5000,
      windowsHide: true,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
  } catch {
    return '';
  }
}

/** Hosts have lists, tables and booleans written as JSON inside a string. */
function unpacked(value: unknown): unknown {
  return parseJson(text(value)) ?? value;
}

function inRegistry({ env }: Machine, path: string): Policy {
  const values = [...printedBy(windowsTool(env, 'reg'), ['query', path]).matchAll(REGISTRY_VALUE)].map(
    // Every number that concerns Mio is a switch.
    ([, name, type, data = '']) => [name, type === 'REG_DWORD' ? Number(data) !== 0 : unpacked(data.trim())],
  );
  return { path, values: Object.fromEntries(values) };
}

function inProfile(path: string): Policy {
  const profile = unpacked(printedBy('/usr/bin/plutil', ['-convert', 'json', '-o', '-', path]));
  const values = Object.entries(fields(profile)).map(([name, value]) => [name, unpacked(value)]);
  return { path, values: Object.fromEntries(values) };
}

/** Those for the whole machine, and for this user. */
export function devicePolicies(machine: Machine, { domain, key }: PolicyPlace): Policy[] {
  if (machine.platform === 'win32' && key)
    return ['HKLM', 'HKCU'].map((hive) => inRegistry(machine, `${hive}\\SOFTWARE\\Policies\\${key}`));
  if (machine.platform !== 'darwin') return [];
  const user = machine.env.USER ?? posix.basename(machine.home);
  const paths = ['', user].map((folder) => posix.join(PROFILES, folder, `${domain}.plist`));
  return paths.filter((path) => existsSync(path)).map(inProfile);
}
