import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

/**
 * For `describe.runIf`. `needs` maps what to install to whether it is there. A suite that lacks something says so
 * and is skipped, or fails when MIO_TEST_NO_SKIP is set, as in CI.
 */
export function requires(suite, needs) {
  const missing = Object.keys(needs).filter((what) => !needs[what]);
  if (missing.length === 0) return true;
  const message = `${suite}: install ${missing.join(', ')} to run these tests.`;
  if (process.env.MIO_TEST_NO_SKIP) throw new Error(message);
  process.stderr.write(`Skipped. ${message}\n`);
  return false;
}
