// npm run bench -- [NAME...] [--shared FOLDER] [--histories FOLDER] [--against CHECKOUT] [--records N] [--words]. See docs/benchmarks.md.

import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { fetchModel } from '../../build/fetch-model.ts';
import { options, positionals } from './measure.ts';

/** Each is a script in this folder. `needs` lies in the shared folder, and `linux` means that it reads /proc. */
const SPEED = {
  backfill: {},
  starts: { linux: true },
  recording: {},
  following: {},
  'recall-speed': {},
  meaning: { linux: true },
  jobs: { linux: true },
  stacks: { linux: true },
  watches: {},
  wakes: {},
  insights: {},
  reports: {},
  sync: { linux: true },
  import: {},
  'write-lock': {},
  window: {},
  'backfill-large': {},
  'sync-large': { linux: true },
  idle: { linux: true },
};
const QUALITY = {
  'recall-locomo': { needs: 'data/locomo-dev.json' },
  'recall-chinese': { needs: 'data/capretrieval-texts.jsonl' },
  'recall-prompts': {},
  'recall-history': { needs: 'tools/score-history.py' },
  why: { needs: 'data/histories' },
};
const ALL = { ...SPEED, ...QUALITY };
const GROUPS = { speed: Object.keys(SPEED), quality: Object.keys(QUALITY) };

const names = (positionals.length > 0 ? positionals : Object.keys(GROUPS)).flatMap((name) => GROUPS[name] ?? name);
const unknown = names.find((name) => !Object.hasOwn(ALL, name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${Object.keys({ ...GROUPS, ...ALL }).join(', ')}.`);
  process.exit(2);
}

// npm runs a script in the package's folder, not where it was typed.
const given = (folder) => folder && resolve(process.env.INIT_CWD ?? '', folder);
const shared = given(options.shared);
const histories = given(options.histories) ?? mkdtempSync(join(tmpdir(), 'mio-histories-'));

function obstacle({ needs, linux }) {
  if (linux && process.platform !== 'linux') return 'it reads /proc, and so needs Linux';
  if (needs && !(shared && existsSync(join(shared, needs)))) return `give --shared a folder that holds ${needs}`;
}

console.log(
  `${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, ${process.platform}, Node ${process.version}`,
);
if (names.some((name) => /^(recall-|meaning)/.test(name))) await fetchModel();
// Ctrl-C then ends only the running script, and the generated histories are still removed.
process.on('SIGINT', () => {});
for (const name of names) {
  const reason = obstacle(ALL[name]);
  console.log(reason ? `\n${name}: skipped; ${reason}` : `\n${name}`);
  if (reason) continue;
  // Of a repeated option the last counts.
  const words = [...process.argv.slice(2), '--histories', histories, ...(shared ? ['--shared', shared] : [])];
  const began = performance.now();
  const { status, signal } = spawnSync(process.execPath, [join(import.meta.dirname, `${name}.ts`), ...words], {
    stdio: 'inherit',
  });
  console.log(`  ${status === 0 ? 'Took' : 'FAILED after'} ${Math.round((performance.now() - began) / 1000)} s`);
  if (status !== 0) process.exitCode = 1;
  if (signal === 'SIGINT') break;
}
if (!options.histories) rmSync(histories, { recursive: true, force: true });
