// `npm run soak [-- --seed N] [NAME...]`: the long versions of the tests in test/faults.
import assert from 'node:assert/strict';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { obtainElectron } from '../../build/electron-runtime.ts';
import { crowd } from '../faults/crowd.ts';
import { killFirstOpens, killUpgrades, USABLE, WHOLE_OUTCOMES } from '../faults/kill-migrations.ts';
import { killStorm } from '../faults/kill-storm.ts';
import { ALLOWED_HANDLES, grownPast, longDay } from '../faults/long-day.ts';
import { isLinux } from '../faults/support.ts';
import { canRunDesktop } from '../support/desktop.ts';
import { findProgram } from '../support/requires.ts';
import { createSandbox } from '../support/sandbox.ts';

const { values, positionals } = parseArgs({
  options: { seed: { type: 'string', default: '1' } },
  allowPositionals: true,
});
const seed = Number(values.seed);

function canKillApp() {
  if (findProgram('Xvfb')) obtainElectron();
  return canRunDesktop('Killing the app');
}

/** Compiled code and SQLite's cache go on filling for a while, so `dataMb`, the heap without code, tells a leak best. */
const ALLOWED_MEMORY = { heapMb: 2, dataMb: 1, rssMb: 30 };

const RUNS = {
  kills: (box) => killStorm(box, { kills: 200, seed, withApp: canKillApp() }),
  async upgrades(box) {
    const outcomes = await killUpgrades(box, { kills: 30, seed });
    const broken = outcomes.filter((left) => !WHOLE_OUTCOMES.some((whole) => isDeepStrictEqual(left, whole)));
    assert.deepEqual(broken, []);
    const committed = outcomes.filter(({ store }) => store.upgraded).length;
    return { rolledBack: outcomes.length - committed, committed };
  },
  async 'first-opens'(box) {
    const outcomes = await killFirstOpens(box, { kills: 30, seed });
    for (const found of outcomes) assert.deepEqual(found, USABLE);
    return { usable: outcomes.length };
  },
  crowd: (box) => crowd(box, 100),
  async day(box) {
    const figures = await longDay(box, 144);
    assert.deepEqual(grownPast(figures, { ...ALLOWED_HANDLES, ...ALLOWED_MEMORY }), []);
    return figures;
  },
};

if (!isLinux || !Number.isInteger(seed) || positionals.some((name) => !Object.hasOwn(RUNS, name))) {
  console.error(`On Linux: npm run soak -- [--seed N] [${Object.keys(RUNS).join('] [')}]`);
  process.exit(2);
}

let failed = false;
for (const name of positionals.length > 0 ? positionals : Object.keys(RUNS)) {
  const box = createSandbox();
  const began = performance.now();
  try {
    const figures = await RUNS[name](box);
    console.log(`${name} passed in ${Math.round((performance.now() - began) / 1000)} s: ${JSON.stringify(figures)}`);
  } catch (error) {
    failed = true;
    console.error(`${name} failed with seed ${seed}:`, error);
  } finally {
    await box.dispose();
  }
}
process.exit(failed ? 1 : 0);
