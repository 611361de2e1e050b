import { join } from 'node:path';
import { ROOT } from '../../support/sandbox.ts';

/** A database as the release with this schema version wrote it. */
export const fixturePath = (version) => join(ROOT, 'test/fixtures/databases', `format-${version}.db`);
