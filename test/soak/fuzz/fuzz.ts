// Feeds changed input to the parsers that Mio wrote. A target is `(box) => (mutate) => reached`, and throws at a fault.
// `reached` names what the case got past the first check of, and the target's `mustReach` all that it has to.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { seeded } from '../../faults/support.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { configs, markdown, procfiles, rulesFiles, sharedNotes, stackFiles } from './files.ts';
import { mutator } from './mutate.ts';
import { handedIn, hooks, syncFiles, transcripts } from './records.ts';
import { readers } from './samples.ts';

export const TARGETS = {
  readers,
  transcripts,
  'handed-in': handedIn,
  hooks,
  'sync-files': syncFiles,
  configs,
  'rules-files': rulesFiles,
  'shared-notes': sharedNotes,
  markdown,
  procfiles,
  'stack-files': stackFiles,
};

/** No input here is over a megabyte, so more than this means work that grows with its square. */
const SLOW_CPU_MS = 5000;

/** Neighbouring seeds would begin with nearly the same number. */
const scattered = (text) => createHash('sha256').update(text).digest().readUInt32BE();

/** The same for all cases that meet one fault. */
const kindOf = (error) =>
  `${error.message
    .split('\n')[0]
    .replace(/\d+|\/\S+/g, '')
    .slice(0, 70)} ${/at .*core\/.*/.exec(error.stack) ?? ''}`;

async function runCase(attempt, name) {
  const before = process.cpuUsage();
  const reached = await attempt(mutator(seeded(scattered(name))));
  const { user } = process.cpuUsage(before);
  assert.ok(user / 1000 < SLOW_CPU_MS, 'It took too long.');
  return reached;
}

/** Gives the first case of each kind of fault. After a fault, which may have spoilt it, the home is a new one. */
async function fuzzTarget(target, { seed, seconds, firstCase }) {
  const deadline = performance.now() + seconds * 1000;
  const faults = new Map();
  const reached = Object.fromEntries(TARGETS[target].mustReach.map((name) => [name, 0]));
  let number = firstCase;
  do {
    const box = createSandbox();
    try {
      const attempt = await TARGETS[target](box);
      const renewAt = number + (attempt.casesPerHome ?? Number.POSITIVE_INFINITY);
      do {
        for (const name of await runCase(attempt, `${seed} ${target} ${number++}`)) reached[name]++;
      } while (performance.now() < deadline && number < renewAt);
    } catch (error) {
      if (!faults.has(kindOf(error))) faults.set(kindOf(error), `${target}, case ${number - 1}: ${error.stack}`);
    } finally {
      await box.dispose();
    }
  } while (performance.now() < deadline);
  const missed = Object.keys(reached).filter((name) => reached[name] === 0);
  if (seconds > 0 && missed.length > 0) faults.set('missed', `${target}: nothing got through for ${missed}.`);
  return { figures: { cases: number - firstCase, ...reached }, faults: [...faults.values()] };
}

/** A case's input depends only on the seed, its target and its number. */
export async function fuzz({ targets, ...options }) {
  const cases = {};
  const faults = [];
  for (const target of targets) {
    const result = await fuzzTarget(target, options);
    cases[target] = result.figures;
    faults.push(...result.faults);
  }
  if (faults.length > 0)
    throw new Error(`${faults.length} faults in ${JSON.stringify(cases)}\n\n${faults.join('\n\n')}`);
  return cases;
}
