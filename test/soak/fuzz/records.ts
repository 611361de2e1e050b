// Input that ends in the store. Whatever gets in must leave everything that reads the store working.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { HOSTS } from '../../../core/agents/hosts/registry.ts';
import { HOST_NAMES } from '../../../core/contract/host-names.ts';
import { findSession } from '../../../core/supervision/sessions/sessions.ts';
import { filesIn, gitAt, ORIGIN, tamper } from '../../manage/sync/machines.ts';
import { claudeSession, jsonLines, observeOnce, SAMPLES } from '../../memory/observer/samples.ts';
import { answerOf } from '../../supervision/wakes/agents.ts';
import { createSandbox, ROOT } from '../../support/sandbox.ts';
import { changedLines, installChanged, parsedLines } from './samples.ts';

const LISTS = [
  'turns.list',
  'sessions.list',
  'memory.search',
  'sessions.recap',
  'learn.list',
  'learn.backlog',
  'insights.stats',
  'insights.errors',
];

async function checkStore(box) {
  for (const operation of LISTS) await box.invoke(operation, { all: true });
  const { results } = await box.invoke('memory.search', { query: 'test price total ledger', all: true });
  for (const { id } of results.slice(0, 3)) await box.invoke('memory.get', { id });
  checkLog(box);
}

function checkLog(box) {
  const log = join(box.mioHome, 'logs/test.log');
  const [logged] = (existsSync(log) && / error \[.*/s.exec(readFileSync(log, 'utf8'))) || [];
  if (logged) throw Object.assign(new Error(logged.slice(0, 1000)), { stack: logged.slice(0, 1000) });
}

async function read(box, input) {
  const { warnings } = await observeOnce(box, { ...input, rescan: true });
  const count = () => box.mio.store.get('SELECT count(*) AS turns FROM turns').turns;
  await checkStore(box);
  for (const { message } of warnings) assert.doesNotMatch(message, /could not be read/);
  const stored = count();
  await observeOnce(box, { ...input, rescan: true });
  assert.equal(count(), stored, 'Reading it again changed the number of turns.');
}

const column = ({ mio }, sql) => mio.store.db.prepare(sql).pluck().all();

/** A whole home of changed transcripts at once. Of the samples that share a path, one is chosen. */
export function transcripts(box) {
  async function attempt(mutate) {
    for (const samples of Map.groupBy(SAMPLES, ({ path }) => path).values())
      installChanged(box, mutate, mutate.pick(samples));
    await read(box, {});
    return column(box, 'SELECT host FROM turns').filter((host) => HOST_NAMES.includes(host));
  }
  return Object.assign(attempt, { casesPerHome: 1 });
}

transcripts.mustReach = HOST_NAMES;

/** A session's calls, as those hosts send them whose calls were recorded. */
export function hooks(box) {
  const recorded = (host) => readFileSync(join(ROOT, 'test/fixtures/transcripts', host, 'hook-payloads.json'), 'utf8');
  async function attempt(mutate) {
    const host = mutate.pick(hooks.mustReach);
    const protocol = await HOSTS[host].loadHook();
    const session_id = `session-${mutate.below(1e9)}`;
    const calls = Object.values(JSON.parse(recorded(host)))
      .flat()
      .map((call) => ({ ...call, session_id, cwd: box.project }));
    for (const payload of calls.map(mutate.json)) answerOf(box, { host, protocol, payload });
    await box.invoke('board.get', { all: true });
    checkLog(box);
    return findSession(box.mio.store, session_id) ? [host] : [];
  }
  return Object.assign(attempt, { casesPerHome: 30 });
}

hooks.mustReach = ['claude-code', 'codex', 'gemini'];

const STEPS = [
  { command: 'npm test', exitCode: 1, output: 'Error: no total' },
  { edit: 'price.js' },
  { command: 'npm test', exitCode: 0 },
];

export function handedIn(box) {
  const turn = {
    host: 'aider',
    time: '2026-05-01T09:30:00Z',
    endTime: 1_777_627_900,
    cwd: box.project,
    branch: 'main',
    model: 'any',
    outcome: 'success',
  };
  async function attempt(mutate) {
    const session = mutate.below(1e9);
    const prompts = ['Fix the total', 'Never round a price before the total.'];
    const turns = prompts.map((prompt, id) => ({ ...turn, session, id, prompt, answer: 'Fixed.', steps: STEPS }));
    const text = Array.from({ length: 10 }, () => changedLines(mutate, turns)).join('');
    box.write(join(box.mioHome, 'transcripts/aider.jsonl'), text);
    await read(box, {});
    return column(box, `SELECT 'turns' FROM turns WHERE session_id = 'aider:${session}'`);
  }
  return Object.assign(attempt, { casesPerHome: 50 });
}

handedIn.mustReach = ['turns'];

async function link(box, remote, name) {
  box.git(box.project, 'remote', 'add', 'origin', ORIGIN);
  await box.invoke('sync.init', { remote, name });
}

/** The lines of each kind of file, as a real machine sends them. */
async function sentLines() {
  const box = createSandbox();
  try {
    const session = claudeSession(box, { time: Date.now() - 3_600_000 });
    session.write(
      session.prompt('From now on, never round a price before the total.'),
      session.tool('Bash', { command: 'npm test' }, 'Exit code 1\nError: no total'),
      session.tool('Edit', { file_path: join(box.project, 'price.js') }),
      session.tool('Bash', { command: 'npm test' }),
      session.answer('Fixed.'),
    );
    await observeOnce(box);
    const { id } = await box.invoke('memory.record', { content: 'Use the ledger', tags: ['money'], paths: ['src/**'] });
    await box.invoke('memory.edit', { ids: [id], content: 'Use the ledger for refunds' });
    const remote = join(box.home, 'remote');
    await link(box, remote, 'laptop');
    await box.invoke('data.forget', { ids: [(await box.invoke('memory.record', { content: 'Passing' })).id] });
    await box.invoke('settings.update', { excludedHosts: ['codex'] });
    await box.invoke('sync.run');
    const names = filesIn(remote).filter((name) => name.endsWith('.gz'));
    return names.map((name) => [
      name.split('.')[3],
      parsedLines(gunzipSync(gitAt(remote, ['show', `mio-sync:${name}`]))),
    ]);
  } finally {
    await box.dispose();
  }
}

let sent = null;

export async function syncFiles(box) {
  sent ??= await sentLines();
  const remote = join(box.home, 'remote');
  await link(box, remote, 'server');
  async function attempt(mutate) {
    const files = sent.map(([kind, [header, ...lines]], index) => {
      // Under one id a record is changed, and under several it is added.
      const copies = Array.from({ length: 100 }, () =>
        changedLines(mutate, withIdsEnding(lines, 10 + mutate.below(40))),
      );
      const name = `0000000${index}.m_1.${mutate.below(2 ** 32).toString(16)}.${kind}.jsonl.gz`;
      return [name, gzipSync(jsonLines([mutate.below(20) ? header : mutate.json(header)]) + copies.join(''))];
    });
    tamper(remote, Object.fromEntries(files));
    await box.invoke('sync.run').catch((error) => assert.equal(error.code, 'store_newer', error));
    await checkStore(box);
    await box.invoke('data.export', { path: 'export.jsonl' });
    return syncFiles.mustReach.flatMap((table) => column(box, `SELECT '${table}' FROM ${table}`));
  }
  return Object.assign(attempt, { casesPerHome: 1 });
}

syncFiles.mustReach = ['turns', 'notes', 'sayings'];

function withIdsEnding(lines, digits) {
  return JSON.parse(
    JSON.stringify(lines).replace(/\b((?:turn|mem|rule|say)_[\da-f]+)[\da-f]{2}\b/g, (_, start) => start + digits),
  );
}
