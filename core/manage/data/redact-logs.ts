// The texts outside the database that an older Mio redacted by its own rules. Jobs' logs are raw in every version.
import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { redact } from '../../base/redaction/redact.ts';
import { readTextIfPresent } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';

function redactFile(path: string): void {
  const text = readTextIfPresent(path);
  if (text === undefined) return;
  const safe = redact(text);
  if (safe === text) return;
  const copy = `${path}.${process.pid}.new`;
  writeFileSync(copy, safe, { mode: 0o600, flush: true });
  // Its writer may have added a line meanwhile.
  if (readTextIfPresent(path) === text) renameSync(copy, path);
  else {
    rmSync(copy);
    redactFile(path);
  }
}

/** Mio's own logs, and the output that watches kept. */
export function redactLogs({ mioHome }: Machine): void {
  for (const folder of ['logs', 'watches'].map((name) => join(mioHome, name)).filter(existsSync)) {
    for (const name of readdirSync(folder)) if (/\.log(?:\.1)?$/.test(name)) redactFile(join(folder, name));
  }
}
