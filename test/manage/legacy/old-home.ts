import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../support/sandbox.ts';

export const RECORDS = 13;
export const PRICES = 'mem_1788220800000_0a1b2c3d4e01';

export function copyOldHome(folder) {
  cpSync(join(ROOT, 'test/fixtures/old-home'), folder, { recursive: true });
  return folder;
}

export const jsonLines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
