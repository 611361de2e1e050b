// Runs before every test file: no test, and nothing it starts, can see the real home, its agents or their keys.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

const KEPT =
  /^(PATH|LANG|TMPDIR|TEMP|TMP|SYSTEMROOT|COMSPEC|PATHEXT|CI|NODE_ENV|VITEST\w*|MIO_TEST_\w+|ELECTRON_OVERRIDE_DIST_PATH)$/i;

for (const name of Object.keys(process.env)) if (!KEPT.test(name)) delete process.env[name];

const home = realpathSync(mkdtempSync(join(tmpdir(), 'mio-home-')));
Object.assign(process.env, { HOME: home, USERPROFILE: home, MIO_HOME: join(home, '.mio-intelligence') });
afterAll(() => rmSync(home, { recursive: true, force: true }));

fc.configureGlobal({ seed: 20_260_101 });
