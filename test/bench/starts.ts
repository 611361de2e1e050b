// Searches, hooks and sidecars as whole processes, on a 500 MB history with no runtime running.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { MIO } from '../support/sandbox.ts';
import { linkHistory } from './histories.ts';
import { inSandbox, judge, median, megabytesOf, show, spread } from './measure.ts';

const ROUNDS = 30;
/** Milliseconds above a bare start. */
const TARGETS = { 'mio search --all': 100, 'Hook: prompt': 50, 'Sidecar to tools/list': 120 };

function runNode(box, words, input) {
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, words, { cwd: box.project, env: box.env, input });
  if (status !== 0) throw new Error(`${words.join(' ')} failed: ${stderr}`);
  return { time: performance.now() - began, answered: stdout.length > 0 };
}

async function startSidecar(box) {
  const began = performance.now();
  const child = box.start(['mcp']);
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

async function round(box, { question, cwd }, session_id) {
  const hook = (hook_event_name, more) =>
    runNode(box, [MIO, 'hook', 'claude-code'], JSON.stringify({ session_id, cwd, hook_event_name, ...more }));
  return {
    'Bare start (baseline)': runNode(box, ['-e', '']),
    'mio search --all': runNode(box, [MIO, 'search', '--all', question]),
    'Hook: session start': hook('SessionStart', { source: 'startup' }),
    'Hook: prompt': hook('UserPromptSubmit', { prompt: question }),
    'Hook: short reply': hook('UserPromptSubmit', { prompt: 'ok go on' }),
    'Hook: edited file': hook('PostToolUse', { tool_name: 'Edit', tool_input: { file_path: 'a.ts' } }),
    'Hook: end of turn': hook('Stop'),
    'Sidecar to tools/list': await startSidecar(box),
  };
}

await inSandbox(async (box) => {
  const { questions } = linkHistory(box, 500);
  await box.json(['observe', '--once']);
  // In turn, so that a change in the machine's load meets every case alike. The first round fills the code cache.
  const rounds = [];
  for (let n = 0; n <= ROUNDS; n++) rounds.push(await round(box, questions[n], `bench-${n}`));
  const figures = (name, field) => rounds.slice(1).map((cases) => cases[name][field]);
  for (const name of Object.keys(rounds[0])) {
    const answers = figures(name, 'answered').filter(Boolean).length;
    show(
      name,
      `${spread(figures(name, 'time'))}; first ${rounds[0][name].time.toFixed(0)} ms; ${answers} of ${ROUNDS} printed`,
    );
  }
  const bare = median(figures('Bare start (baseline)', 'time'));
  for (const [name, limit] of Object.entries(TARGETS)) {
    judge(`${name}, above the baseline`, median(figures(name, 'time')) - bare, limit, ' ms');
  }
  judge("Sidecar's private memory", median(figures('Sidecar to tools/list', 'megabytes')), 40, ' MB');
});
