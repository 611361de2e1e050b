// A flood of output beside pm2, which is installed into a temporary folder, how soon a line is seen, and what a job costs.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { processTable } from '../../core/supervision/processes/table.ts';
import { cpuSeconds, inSandbox, judge, medians, megabytesOf, ms, show, spread } from './measure.ts';

const PM2 = 'pm2@7.0.4';
const FLOOD_LINES = 5_000_000;
const FLOOD_ROUNDS = 3;
const PATTERN = 'ERROR \\d+';
const LINES_TIMED = 30;
const SHORT_JOBS = 2000;
const REST_MS = 30_000;

/** 59 bytes a line, one in 100,000 matching. It notes when it began, and waits for a full pipe as a program would. */
const PRINTER = `
const fs = require('fs');
const plain = 'compiling one more module of the project'.padEnd(58, '.') + '\\n';
const block = plain.repeat(1000);
const marked = plain.repeat(999) + 'ERROR 42'.padEnd(58) + '\\n';
(async () => {
  fs.writeFileSync('began', String(Date.now()));
  for (let n = 1; n <= ${FLOOD_LINES / 1000}; n++) {
    if (!process.stdout.write(n % 100 ? block : marked)) await require('events').once(process.stdout, 'drain');
  }
})();`;

/** What a user of pm2 would write: a client that matches the lines on the daemon's bus. */
const PM2_LISTENER = `
const pm2 = require(process.argv[1]);
const pattern = new RegExp(${JSON.stringify(PATTERN)});
let rest = '';
let matches = 0;
pm2.connect(() => pm2.launchBus((_, bus) => {
  bus.on('log:out', ({ data }) => {
    const lines = (rest + data).split('\\n');
    rest = lines.pop();
    for (const line of lines) if (pattern.test(line)) matches++;
    if (matches === ${FLOOD_LINES / 100_000}) process.stdout.write(String(Date.now()), () => process.exit());
  });
  pm2.start({ script: 'printer.cjs', autorestart: false }, () => {});
}));`;

const secondsSincePrinting = (box, endedAt) =>
  (endedAt - Number(readFileSync(join(box.project, 'began'), 'utf8'))) / 1000;

async function floodMio(box) {
  box.write('shop-api/printer.cjs', PRINTER);
  const { pid } = await box.invoke('runtime.info');
  const cpu = cpuSeconds(pid);
  const { id } = await box.invoke('jobs.start', { argv: [process.execPath, 'printer.cjs'], match: PATTERN });
  const { lines, matches } = await box.invoke('jobs.wait', { id });
  const seconds = secondsSincePrinting(box, Date.now());
  if (lines !== FLOOD_LINES || matches !== FLOOD_LINES / 100_000) throw new Error(`${lines} lines, ${matches} matches`);
  return { seconds, cpu: cpuSeconds(pid) - cpu, megabytes: megabytesOf(pid, 'VmHWM') };
}

async function floodPm2(box, pm2) {
  box.write('shop-api/printer.cjs', PRINTER);
  const options = {
    cwd: box.project,
    env: { ...box.env, PM2_HOME: join(box.home, 'pm2'), PM2_DISABLE_VERSION_CHECK: 'true' },
  };
  // Without this file a first run asks pm2's makers for the latest version.
  box.write('pm2/touch', `${Date.now()}`);
  const command = (word) =>
    execFileSync(process.execPath, [join(pm2, 'bin/pm2'), word], { ...options, stdio: 'ignore' });
  command('ping');
  try {
    const pid = Number(readFileSync(join(options.env.PM2_HOME, 'pm2.pid'), 'utf8'));
    const cpu = cpuSeconds(pid);
    const listener = spawn(process.execPath, ['-e', PM2_LISTENER, pm2], { ...options, timeout: 300_000 });
    const seconds = secondsSincePrinting(box, Number(await text(listener.stdout)));
    if (!(seconds > 0)) throw new Error("pm2's listener did not see every match.");
    return { seconds, cpu: cpuSeconds(pid) - cpu, megabytes: megabytesOf(pid, 'VmHWM') };
  } finally {
    command('kill');
  }
}

async function flood() {
  const folder = mkdtempSync(join(tmpdir(), 'mio-pm2-'));
  try {
    writeFileSync(join(folder, 'package.json'), '{}');
    execFileSync('npm', ['install', '--silent', '--ignore-scripts', '--no-audit', '--no-fund', PM2], {
      cwd: folder,
      stdio: 'inherit',
    });
    const runs = { mio: [], pm2: [] };
    for (let round = 0; round < FLOOD_ROUNDS; round++) {
      runs.mio.push(await inSandbox(floodMio));
      runs.pm2.push(await inSandbox((box) => floodPm2(box, join(folder, 'node_modules/pm2'))));
    }
    const [mio, pm2] = [medians(runs.mio), medians(runs.pm2)];
    const figures = ({ seconds, cpu, megabytes }) =>
      `${seconds.toFixed(2)} s, ${cpu.toFixed(2)} s CPU, peak ${megabytes.toFixed(0)} MB`;
    show(`5 million lines: ${PM2}'s daemon (baseline)`, figures(pm2));
    show("5 million lines: Mio's runtime", figures(mio));
    judge("Time against pm2's", mio.seconds / pm2.seconds, 0.4, 'x');
    judge("Peak memory against pm2's", mio.megabytes / pm2.megabytes, 0.2, 'x');
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Each line has a job of its own, so that none waits for an earlier one's batch. */
async function delay(box) {
  const delays = { pipe: [], event: [] };
  for (let round = 0; round < LINES_TIMED; round++) {
    const script = `setTimeout(() => console.log("at", Date.now()), ${200 + ((round * 37) % 100)}); setTimeout(() => {}, 60_000)`;
    const writtenAt = (line) => Number(/\d+/.exec(line)[0]);
    const { id } = await box.invoke('jobs.start', { argv: [process.execPath, '-e', script], match: '^at' });
    const [event] = (await box.invoke('wait', { id })).events;
    delays.event.push(Date.parse(event.timestamp) - writtenAt(event.text));
    await box.invoke('jobs.stop', { id });
    const child = spawn(process.execPath, ['-e', script]);
    const [line] = await once(child.stdout, 'data');
    delays.pipe.push(Date.now() - writtenAt(`${line}`));
    child.kill();
  }
  show('Line to a bare pipe reader (baseline)', spread(delays.pipe));
  show('Line to its event (target 100 ms)', spread(delays.event));
}

async function reading(box) {
  const script =
    'let n = 0; setInterval(() => console.log(Array.from({ length: 1000 }, () => "\\x1b[32mGET\\x1b[0m /items/" + ++n + " 200 in 12 ms").join("\\n")), 20)';
  const { id } = await box.invoke('jobs.start', { argv: [process.execPath, '-e', script], match: '000 ' });
  await sleep(15_000);
  async function time(query, rounds) {
    const times = [];
    for (let round = 0; round < rounds; round++, await sleep(100)) {
      const began = performance.now();
      await box.invoke('jobs.logs', { id, ...query });
      times.push(performance.now() - began);
    }
    return spread(times);
  }
  show(
    'At 50,000 lines a second: last 500, coloured and marked',
    await time({ tail: 500, ansi: true, marks: true }, 30),
  );
  show('At 50,000 lines a second: search of the whole log', await time({ search: 'no such text' }, 5));
}

/** The processes that carry the job's tag, less its command. */
async function residents(box) {
  await box.invoke('jobs.wait', { id: (await box.invoke('jobs.start', { argv: ['true'] })).id });
  for (const tty of [false, true]) {
    const began = performance.now();
    const { id, pid } = await box.invoke('jobs.start', { argv: ['sleep', '300'], tty });
    const start = performance.now() - began;
    await sleep(2000);
    const own = (await processTable('linux').all()).filter((info) => info.tag === id && info.pid !== pid);
    const names = own.map((info) => readFileSync(`/proc/${info.pid}/comm`, 'utf8').trim());
    const total = (field) => own.reduce((sum, info) => sum + megabytesOf(info.pid, field), 0).toFixed(1);
    show(
      tty ? "A terminal's job" : 'A plain job (target: a shell alone)',
      `${names.join(' + ')}: ${total('Private_Dirty')} MB private, ${total('VmRSS')} MB RSS, started in ${start.toFixed(0)} ms`,
    );
    await box.invoke('jobs.stop', { id });
  }
}

async function shortJobs(box) {
  const { pid } = await box.invoke('runtime.info');
  const [start, cpu] = [megabytesOf(pid, 'VmRSS'), cpuSeconds(pid)];
  for (let n = 0; n < SHORT_JOBS; n++) {
    const input = { command: `echo line ${n}`, name: `job-${n}`, match: 'line \\d' };
    // An agent's job is spawned by the runtime itself.
    const { id } = await box.invoke('jobs.start', input, { door: 'mcp' });
    await box.invoke('jobs.wait', { id });
  }
  show("The runtime's CPU time for a short job", ms(((cpuSeconds(pid) - cpu) * 1000) / SHORT_JOBS));
  await sleep(REST_MS);
  const [end, peak] = ['VmRSS', 'VmHWM'].map((field) => megabytesOf(pid, field));
  show(
    'Its RSS before / at the peak / 30 s after',
    [start, peak, end].map((size) => `${size.toFixed(0)} MB`).join(' / '),
  );
  judge('Its growth after 2,000 short jobs', end - start, 20, ' MB');
}

await inSandbox(shortJobs);
await inSandbox(delay);
await inSandbox(residents);
await inSandbox(reading);
await flood();
