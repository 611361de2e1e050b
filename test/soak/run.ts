// `npm run soak [-- --seed N] [NAME...]`: the long versions of the tests in test/faults.
import { parseArgs } from 'node:util';
import { obtainElectron } from '../../build/electron-runtime.ts';
import { crowd } from '../faults/crowd.ts';
import { killFirstOpens, killUpgrades } from '../faults/kill-migrations.ts';
import { killStorm } from '../faults/kill-storm.ts';
import { longDay } from '../faults/long-day.ts';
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

const RUNS = {
  kills: (box) => killStorm(box, { kills: 200, seed, withApp: canKillApp() }),
  upgrades: (box) => killUpgrades(box, { kills: 30, seed }),
  'first-opens': (box) => killFirstOpens(box, { kills: 30, seed }),
  crowd: (box) => crowd(box, 100),
  day: (box) => longDay(box, 144),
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
