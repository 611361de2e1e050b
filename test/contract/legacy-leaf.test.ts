import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const CORE = join(import.meta.dirname, '../../core');
const WIRING = /^doors.(dispatch.(local-handlers|prepare-store)|hook.call|runtime.services)\.ts$/;

test('only the wiring imports what serves mio-agent-runtime', () => {
  const importers = globSync('**/*.ts', { cwd: CORE }).filter((file) =>
    /\/legacy\/[\w-]+\.ts'/.test(readFileSync(join(CORE, file), 'utf8')),
  );
  expect(importers.length).toBeGreaterThan(0);
  expect(importers.filter((file) => !WIRING.test(file))).toEqual([]);
});
