// Searches, hooks and sidecars as whole processes, on a 500 MB history: under Node, and in the unpacked Linux package.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, renameSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { HOOK_SHORTCUT } from '../../core/agents/adapter/launcher-scripts.ts';
import { readTextIfPresent } from '../../core/base/system/home.ts';
import { recordPieces } from '../../core/memory/meaning/pieces.ts';
import { MIO, ROOT } from '../support/sandbox.ts';
import { linkHistory } from './histories.ts';
import { inSandbox, judge, median, megabytesOf, ms, options, show, spread } from './measure.ts';
import { fillVectors } from './random-vectors.ts';

const ROUNDS = 20;
const BARE = 'Bare Node (baseline)';
const SIDECAR = 'Sidecar to tools/list';
const DIST_IN_PACKAGE = 'resources/app.asar.unpacked/dist';

let sessions = 0;

function run(box, [program, ...words], input) {
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(program, words, { cwd: box.project, env: box.env, input });
  if (status !== 0) throw new Error(`${words.join(' ')} failed: ${stderr}`);
  return { time: performance.now() - began, answered: stdout.length > 0 };
}

async function startSidecar(box, [program, ...words]) {
  const began = performance.now();
  const child = spawn(program, [...words, 'mcp'], { cwd: box.project, env: box.env });
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'claude-code', version: '1' };
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } });
  await replies.next();
  send({ method: 'notifications/initialized' });
  send({ id: 2, method: 'tools/list' });
  const { tools } = JSON.parse((await replies.next()).value).result;
  const time = performance.now() - began;
  const megabytes = megabytesOf(child.pid, 'Private_Clean', 'Private_Dirty');
  child.stdin.end();
  await once(child, 'exit');
  return { time, answered: tools.length > 0, megabytes };
}

/** The calls of one new session. `mio` is the command's first words. */
function hookCases(box, mio, { question, cwd }) {
  const session_id = `bench-${sessions++}`;
  const hook = (hook_event_name, more) =>
    run(box, [...mio, 'hook', 'claude-code'], JSON.stringify({ session_id, cwd, hook_event_name, ...more }));
  return {
    [BARE]: run(box, [process.execPath, '-e', '']),
    'Hook: session start': hook('SessionStart', { source: 'startup' }),
    'Hook: prompt': hook('UserPromptSubmit', { prompt: question }),
    'Hook: short reply': hook('UserPromptSubmit', { prompt: 'ok go on' }),
    'Hook: edited file': hook('PostToolUse', { tool_name: 'Edit', tool_input: { file_path: 'a.ts' } }),
    'Hook: end of turn': hook('Stop'),
  };
}

const allCases = async (box, mio, asked) => ({
  ...hookCases(box, mio, asked),
  'mio search --all': run(box, [...mio, 'search', '--all', asked.question]),
  [SIDECAR]: await startSidecar(box, mio),
});

/**
 * The variants run in turn, so that a change in the machine's load meets them alike. The first round fills the code
 * cache. Returns a function that gives a median of the first variant.
 */
async function measure(questions, variants, count = ROUNDS) {
  const rounds = Object.fromEntries(Object.keys(variants).map((title) => [title, []]));
  for (const asked of questions.slice(0, count + 1)) {
    for (const [title, cases] of Object.entries(variants)) rounds[title].push(await cases(asked));
  }
  const figures = (title, name, field) => rounds[title].slice(1).map((cases) => cases[name][field]);
  for (const [title, [first]] of Object.entries(rounds)) {
    console.log(title);
    for (const name of Object.keys(first)) {
      const times = figures(title, name, 'time');
      const ratio = (median(times) / median(figures(title, BARE, 'time'))).toFixed(1);
      const answers = figures(title, name, 'answered').filter(Boolean).length;
      show(name, `${ratio}x; ${spread(times)}; first ${ms(first[name].time)}; ${answers} of ${count} printed`);
    }
  }
  return (name, field = 'time') => median(figures(Object.keys(variants)[0], name, field));
}

const judgeAbove = (medianOf, name, limit) =>
  judge(`${name}, above the baseline`, medianOf(name) - medianOf(BARE), limit, ' ms');

async function measureNode(box, questions, otherBox) {
  const variants = { 'Under Node, with no runtime': (asked) => allCases(box, [process.execPath, MIO], asked) };
  if (options.against) {
    const other = [process.execPath, resolve(process.env.INIT_CWD ?? '', options.against, 'dist/bin/mio.cjs')];
    linkHistory(otherBox, 500);
    run(otherBox, [...other, 'observe', '--once']);
    variants[`The same with ${options.against}`] = (asked) => allCases(otherBox, other, asked);
  }
  const medianOf = await measure(questions, variants);
  for (const name of ['mio search --all', SIDECAR]) judgeAbove(medianOf, name, 50);
  judge("Sidecar's private memory", medianOf(SIDECAR, 'megabytes'), 40, ' MB');
}

async function untilRuntimeAnswersHooks(box, launcher) {
  run(box, [launcher, 'runtime', 'start']);
  for (let tries = 0; !readTextIfPresent(join(box.mioHome, 'run', HOOK_SHORTCUT)); tries++) {
    if (tries > 300) throw new Error('The runtime does not answer hooks. Is curl installed?');
    await sleep(100);
  }
}

async function measurePackage(box, questions) {
  const output = join(box.home, 'release');
  execFileSync(process.execPath, [join(ROOT, 'build/package.ts'), '--linux', 'dir', '--output', output]);
  const [app, dist] = ['mio-desktop', DIST_IN_PACKAGE].map((path) => join(output, 'linux-unpacked', path));
  const launcher = join(box.mioHome, 'bin', 'mio');
  const hooks = (asked) => hookCases(box, [launcher], asked);
  renameSync(join(dist, 'model'), join(output, 'model'));
  mkdirSync(join(box.home, '.codex'));
  run(box, ['env', 'ELECTRON_RUN_AS_NODE=1', app, join(dist, 'bin/mio.cjs'), 'install', 'codex']);
  if (readTextIfPresent(launcher).includes(MIO)) throw new Error('The launcher would not run the package.');

  run(box, [launcher, 'runtime', 'stop']);
  await measure(questions, { 'The package, with no runtime': hooks }, 5);

  await untilRuntimeAnswersHooks(box, launcher);
  const byWords = await measure(questions, { 'The package, with its runtime, by words': hooks });
  judgeAbove(byWords, 'Hook: prompt', 30);
  judge('Hook: end of turn, in all', byWords('Hook: end of turn'), 15, ' ms');

  run(box, [launcher, 'runtime', 'stop']);
  await fillVectors(box.mio, (...record) => recordPieces(...record).length);
  renameSync(join(output, 'model'), join(dist, 'model'));
  await untilRuntimeAnswersHooks(box, launcher);
  run(box, [launcher, 'model', 'wait']);
  // A search loads the model, which a hook does not wait for.
  run(box, [launcher, 'search', '--all', 'load the model']);
  judgeAbove(await measure(questions, { 'The package, with its runtime and the model': hooks }), 'Hook: prompt', 60);
}

await inSandbox(async (box) => {
  const { questions } = linkHistory(box, 500);
  await box.json(['observe', '--once']);
  await inSandbox((otherBox) => measureNode(box, questions, otherBox));
  await measurePackage(box, questions);
});
