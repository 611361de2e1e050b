// A later Mio, whose migration rewrites every note. It prints a line before it opens the store.
import { MIGRATIONS } from '../../core/base/store/migrations/index.ts';
import { openStore } from '../../core/base/store/open.ts';
import { currentMachine } from '../../core/base/system/machine.ts';

const next = {
  oldestWriter: 1,
  apply: (db) => db.exec('ALTER TABLE notes ADD COLUMN copy TEXT; UPDATE notes SET copy = content'),
};

console.log('opening');
openStore(currentMachine(import.meta.dirname), { migrations: [...MIGRATIONS, next] }).close();
