// `npm run soak -- [OPTIONS] [NAME...]`: the long versions of the tests in test/faults. docs/limits.md describes them.
import assert from 'node:assert/strict';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { obtainElectron } from '../../build/electron-runtime.ts';
import { fetchModel } from '../../build/fetch-model.ts';
import { crowd } from '../faults/crowd.ts';
import { killFirstOpens, killUpgrades, USABLE, WHOLE_OUTCOMES } from '../faults/kill-migrations.ts';
import { killStorm } from '../faults/kill-storm.ts';
import { ALLOWED_HANDLES, grownPast, longDay } from '../faults/long-day.ts';
import { isLinux } from '../faults/support.ts';
import { canRunDesktop } from '../support/desktop.ts';
import { findProgram } from '../support/requires.ts';
import { createSandbox } from '../support/sandbox.ts';
import { fuzz, TARGETS } from './fuzz/fuzz.ts';
import { deliveries } from './storm/deliveries.ts';
import { embedding, learning, syncAndForgetting } from './storm/memory.ts';
import { stacks, terminals } from './storm/supervision.ts';

const { values, positionals } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    kills: { type: 'string', default: '1000' },
    seconds: { type: 'string', default: '30' },
    case: { type: 'string', default: '0' },
    parser: { type: 'string', multiple: true },
  },
  allowPositionals: true,
});
const numbers = [values.seed, values.kills, values.seconds, values.case].map(Number);
const [seed, kills, seconds, firstCase] = numbers;
const targets = values.parser ?? Object.keys(TARGETS);

function canKillApp() {
  if (findProgram('Xvfb')) obtainElectron();
  return canRunDesktop('Killing the app');
}

/** Compiled code and SQLite's cache go on filling for a while, so `dataMb`, the heap without code, tells a leak best. */
const ALLOWED_MEMORY = { heapMb: 2, dataMb: 1, rssMb: 30 };

const RUNS = {
  async kills(box) {
    await fetchModel();
    const workloads = [embedding, learning, stacks, terminals, deliveries, syncAndForgetting];
    return killStorm(box, { kills, seed, withApp: canKillApp(), workloads, slowness: 15 });
  },
  deliveries(box) {
    const workloads = [(_, storm) => deliveries(box, storm, 0)];
    return killStorm(box, { kills, seed, workloads, slowness: 15 });
  },
  fuzz: () => fuzz({ targets, seed, seconds, firstCase }),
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

const areAllIn = (table, names) => names.every((name) => Object.hasOwn(table, name));

if (!isLinux || !numbers.every(Number.isInteger) || !areAllIn(RUNS, positionals) || !areAllIn(TARGETS, targets)) {
  const options = `[--seed N] [--kills N] [--seconds N] [--case N] [--parser ${Object.keys(TARGETS).join('|')}]`;
  console.error(`On Linux: npm run soak -- ${options} [${Object.keys(RUNS).join('] [')}]`);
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
