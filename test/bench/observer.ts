// node test/bench/observer.ts GENERATOR [--large]
// GENERATOR is a script that writes a synthetic Claude Code history when run as `node GENERATOR HOME MEGABYTES`.
// Build first. `--large` adds a 5 GB history. The idle figures need Linux.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';

const MIO = join(import.meta.dirname, '../../dist/bin/mio.cjs');
const [generator] = process.argv.slice(2);
if (!generator) throw new Error('Usage: node test/bench/observer.ts GENERATOR [--large]');

const PLAIN_PARSE = `
  const fs = require('node:fs');
  for (const file of fs.globSync(process.env.HOME + '/.claude/projects/*/*.jsonl'))
    for (const line of fs.readFileSync(file, 'utf8').split('\\n')) if (line) JSON.parse(line);`;
const REPORT_USAGE = `data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))`;

const envOf = (home) => ({ PATH: process.env.PATH, HOME: home, USERPROFILE: home, MIO_HOME: join(home, 'mio') });
const mio = (home, ...words) =>
  JSON.parse(execFileSync(process.execPath, [MIO, '--json', ...words], { env: envOf(home) }));
const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
const show = (label, figures) => console.log(`${label.padEnd(44)}${figures}`);
const described = ({ seconds, cpu, rss }) =>
  `${seconds.toFixed(2)} s, ${cpu.toFixed(2)} s CPU, ${rss.toFixed(0)} MB RSS`;

async function measure(home, args) {
  const began = performance.now();
  const child = spawn(process.execPath, ['--import', REPORT_USAGE, ...args], {
    env: envOf(home),
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let report = '';
  child.stderr.on('data', (data) => (report += data));
  const [code] = await once(child, 'close');
  if (code !== 0) throw new Error(report);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(report.trim().split('\n').at(-1));
  return { seconds: (performance.now() - began) / 1000, cpu: (userCPUTime + systemCPUTime) / 1e6, rss: maxRSS / 1024 };
}

async function inNewHome(work) {
  const home = mkdtempSync(join(tmpdir(), 'mio-bench-'));
  try {
    return await work(home);
  } finally {
    mio(home, 'runtime', 'stop');
    rmSync(home, { recursive: true, force: true });
  }
}

/** How long another program waits for the write lock while `busy` lasts. */
async function lockWaits(home, busy) {
  const db = new Database(join(home, 'mio/mio.db'), { timeout: 20_000 });
  db.pragma('synchronous = NORMAL');
  const waits = [];
  let isBusy = true;
  const done = busy.finally(() => (isBusy = false));
  while (isBusy) {
    const began = performance.now();
    db.exec(`BEGIN IMMEDIATE; INSERT OR REPLACE INTO revisions VALUES ('bench', ${waits.length}); COMMIT`);
    waits.push(performance.now() - began);
    await sleep(50);
  }
  db.close();
  const [median, p95, most] = [0.5, 0.95, 1].map((share) => quantile(waits, share).toFixed(0));
  return `median ${median} ms, p95 ${p95} ms, most ${most} ms (backfill took ${(await done).seconds.toFixed(1)} s)`;
}

async function firstRead(home, megabytes) {
  const { turns } = JSON.parse(execFileSync(process.execPath, [generator, home, `${megabytes}`]));
  const baseline = await measure(home, ['-e', PLAIN_PARSE]);
  const read = await measure(home, [MIO, 'observe', '--once']);
  const stored = mio(home, 'turns', '--all', '--limit', '1').total;
  if (stored !== turns) throw new Error(`Stored ${stored} of ${turns} turns.`);
  show(`${megabytes} MB: plain read and JSON.parse`, described(baseline));
  show(`${megabytes} MB: first observe --once`, `${described(read)}; ${(read.seconds / baseline.seconds).toFixed(1)}x`);
  show(
    `${megabytes} MB: database`,
    `${(statSync(join(home, 'mio/mio.db')).size / 1e6).toFixed(0)} MB for ${turns} turns`,
  );
  return read;
}

function turnLines(sessionId, name) {
  const common = { sessionId, cwd: '/home/dev/project', timestamp: new Date().toISOString() };
  return [
    { ...common, type: 'user', uuid: `${sessionId}-${name}`, message: { content: `Look into ${name}` } },
    { ...common, type: 'assistant', message: { content: [{ type: 'text', text: 'Done.' }], stop_reason: 'end_turn' } },
  ]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');
}

async function idleCost(home) {
  const { pid } = mio(home, 'observe', '--start');
  const ticks = () => {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
    return fields.slice(11, 15).reduce((total, field) => total + Number(field), 0);
  };
  await sleep(30_000);
  const before = ticks();
  // Long enough to take in one sweep of all files.
  await sleep(300_000);
  const memory = Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]) / 1024;
  return `${((ticks() - before) / 300).toFixed(2)}% of a core, ${memory.toFixed(0)} MB PSS`;
}

async function manyFiles(home) {
  const fileOf = (n) => join(home, '.claude/projects', `project${n % 200}`, `session${n}.jsonl`);
  for (let n = 0; n < 5000; n++) {
    mkdirSync(join(fileOf(n), '..'), { recursive: true });
    writeFileSync(fileOf(n), turnLines(`session${n}`, 'first'));
  }
  mio(home, 'observe', '--once');
  show('Bare start', described(await measure(home, ['-e', ''])));
  show('5,000 files: observe --once, nothing new', described(await measure(home, [MIO, 'observe', '--once'])));
  if (process.platform === 'linux') {
    const [withFiles, without] = await Promise.all([idleCost(home), inNewHome(idleCost)]);
    show('Idle runtime, no transcripts', without);
    show('Idle runtime, 5,000 transcripts', withFiles);
  } else mio(home, 'observe', '--start');
  const db = new Database(join(home, 'mio/mio.db'), { readonly: true });
  const delays = [];
  for (let n = 0; n < 20; n++) {
    const began = performance.now();
    appendFileSync(fileOf(n), turnLines(`session${n}`, 'second'));
    while (db.prepare('SELECT count(*) FROM turns WHERE session_id = ?').pluck().get(`session${n}`) < 2) await sleep(5);
    delays.push(performance.now() - began);
  }
  db.close();
  show(
    'From written to stored',
    `first after idling ${delays[0].toFixed(0)} ms, median ${quantile(delays, 0.5).toFixed(0)} ms`,
  );
}

const small = await inNewHome(async (home) => {
  const read = await firstRead(home, 500);
  rmSync(join(home, 'mio'), { recursive: true });
  mio(home, 'turns');
  show("500 MB: another writer's wait meanwhile", await lockWaits(home, measure(home, [MIO, 'observe', '--once'])));
  return read;
});
if (process.argv.includes('--large')) {
  const large = await inNewHome((home) => firstRead(home, 5000));
  show(
    '5 GB against 500 MB',
    `time ${(large.seconds / small.seconds).toFixed(1)}x, RSS ${(large.rss / small.rss).toFixed(2)}x`,
  );
}
await inNewHome(manyFiles);
