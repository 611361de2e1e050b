// Input that ends in the store. Whatever gets in must leave everything that reads the store working.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import Database from 'better-sqlite3';
import { HOSTS } from '../../../core/agents/hosts/registry.ts';
import { TurnRecorder } from '../../../core/agents/turns/recorder.ts';
import { isObject } from '../../../core/base/system/objects.ts';
import { filesIn, gitAt, ORIGIN, tamper } from '../../manage/sync/machines.ts';
import { claudeSession, install, jsonLines, observeOnce, SAMPLES } from '../../memory/observer/samples.ts';
import { createSandbox } from '../../support/sandbox.ts';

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

function changedLines(mutate, records) {
  const text = jsonLines(mutate.records(records));
  return mutate.below(8) === 0 ? mutate.text(text) : text;
}

const parsedLines = (bytes) =>
  `${bytes}`
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

function changeCells(mutate, path) {
  const db = new Database(path);
  db.pragma('foreign_keys = OFF');
  db.pragma('synchronous = OFF');
  const tables = db
    .prepare("SELECT name FROM pragma_table_list WHERE type = 'table' AND NOT wr AND name NOT LIKE 'sqlite%'")
    .pluck()
    .all();
  const rows = tables.flatMap((table) =>
    db
      .prepare(`SELECT rowid AS _row, * FROM "${table}"`)
      .all()
      .map((row) => [table, row]),
  );
  for (let left = 1 + mutate.below(6); left > 0; left--) {
    const [table, { _row, ...row }] = mutate.pick(rows);
    const filled = Object.keys(row).filter((name) => row[name] !== null);
    const column = mutate.pick([
      ...filled,
      ...filled.filter((name) => /^[[{]/.test(row[name])).flatMap((name) => Array(8).fill(name)),
    ]);
    const value = mutate.otherValue(row[column]);
    const cell =
      value === null || typeof value === 'string' || typeof value === 'number' ? value : JSON.stringify(value);
    try {
      db.prepare(`UPDATE "${table}" SET "${column}" = ? WHERE rowid = ?`).run(cell, _row);
    } catch (error) {
      // Nor could the host have written it.
      if (!/^SQLITE_(CONSTRAINT|MISMATCH)/.test(error.code)) throw error;
    }
  }
  db.close();
}

function installChanged(box, mutate, sample) {
  if (sample.name.endsWith('.json')) return install(box, sample, JSON.stringify(mutate.json(JSON.parse(sample.bytes))));
  if (sample.name.endsWith('.jsonl')) return install(box, sample, changedLines(mutate, parsedLines(sample.bytes)));
  const path = install(box, sample);
  changeCells(mutate, path);
  return path;
}

const byHost = (samples) => [...Map.groupBy(samples, ({ host }) => host).values()];

/** The readers of files alone, which get through far more cases than with a store behind them. */
export async function readers(box) {
  const formats = {};
  for (const [name, host] of Object.entries(HOSTS)) formats[name] = await host.loadTranscripts();
  const hosts = byHost(SAMPLES.filter(({ host }) => formats[host].kind === 'files'));
  const recordsOf = ({ name, bytes }) => (name.endsWith('.json') ? [JSON.parse(bytes)] : parsedLines(bytes));
  return (mutate) => {
    const sample = mutate.pick(mutate.pick(hosts));
    const turns = new TurnRecorder(0, Date.now());
    const take = formats[sample.host].reader(turns, join(box.home, sample.path));
    for (const record of mutate.records(mutate.records(recordsOf(sample)))) if (isObject(record)) take(record);
    for (const turn of [...turns.takeClosed(), ...turns.openTurn(true)]) JSON.stringify(turn);
    turns.takeAmendments(true);
  };
}

export function transcripts(box) {
  const hosts = byHost(SAMPLES);
  async function attempt(mutate) {
    const sample = mutate.pick(mutate.pick(hosts));
    const path = installChanged(box, mutate, sample);
    await read(box, { host: sample.host }).catch((error) => {
      error.stack = `${sample.host}/${sample.name}\n${error.stack}`;
      throw error;
    });
    for (const ending of ['', '-wal', '-shm']) rmSync(path + ending, { force: true });
  }
  return Object.assign(attempt, { casesPerHome: 100 });
}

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
  }
  return Object.assign(attempt, { casesPerHome: 50 });
}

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
      const copies = Array.from({ length: 20 }, () => changedLines(mutate, withIdsEnding(lines, mutate.below(10))));
      const name = `0000000${index}.m_1.${mutate.below(2 ** 32).toString(16)}.${kind}.jsonl.gz`;
      return [name, gzipSync(jsonLines([mutate.below(20) ? header : mutate.json(header)]) + copies.join(''))];
    });
    tamper(remote, Object.fromEntries(files));
    await box.invoke('sync.run').catch((error) => assert.equal(error.code, 'store_newer', error));
    await checkStore(box);
    await box.invoke('data.export', { path: 'export.jsonl' });
  }
  return Object.assign(attempt, { casesPerHome: 1 });
}

function withIdsEnding(lines, digit) {
  return JSON.parse(JSON.stringify(lines).replace(/\b((?:turn|mem|rule|say)_[\da-f]+)[\da-f]\b/g, `$1${digit}`));
}
