import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { listBackups } from '../../core/base/store/backups.ts';
import { MIGRATIONS } from '../../core/base/store/migrations/index.ts';
import { databasePath } from '../../core/base/store/open.ts';
import { programPath } from '../../core/base/system/machine.ts';
import { seeded, until } from './support.ts';

const NOTES = 3000;

const OLD = { integrity: 'ok', upgraded: false, wholeNotes: NOTES };

/** What a kill may leave: before the backup, after it, or after the commit. */
export const WHOLE_OUTCOMES = [
  { store: OLD, backups: [] },
  { store: OLD, backups: [OLD] },
  { store: { ...OLD, upgraded: true }, backups: [OLD] },
];

export const USABLE = { integrity: 'ok', hasNextNote: true };

function stateOf(path) {
  const db = new Database(path);
  try {
    const upgraded = db.pragma('user_version', { simple: true }) > MIGRATIONS.length;
    const notes = db.prepare('SELECT * FROM notes').all();
    const wholeNotes = notes.filter(({ copy, content }) => copy === (upgraded ? content : undefined)).length;
    return { integrity: db.pragma('integrity_check', { simple: true }), upgraded, wholeNotes };
  } finally {
    db.close();
  }
}

/** Kills a process while it backs up and upgrades a filled store. Returns what each kill left. */
export async function killUpgrades(box, { kills, seed }) {
  const random = seeded(seed);
  const { store } = box.mio;
  const sql = "INSERT INTO notes (id, kind, created_at, updated_at, content) VALUES (?, 'note', 0, 0, ?)";
  store.write('memory', () => {
    for (let n = 0; n < NOTES; n++) store.run(sql, `mem_${n}`, `Note ${n}. `.repeat(200));
  });
  box.mio.close();
  let copies = 0;

  async function upgrade(killAfterMs) {
    const machine = { ...box.machine, mioHome: join(box.home, `copy-${copies++}`) };
    mkdirSync(machine.mioHome);
    copyFileSync(databasePath(box.machine), databasePath(machine));
    const child = spawn(process.execPath, [join(import.meta.dirname, 'migrating-process.ts')], {
      env: { ...box.env, MIO_HOME: machine.mioHome },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const exited = once(child, 'exit');
    await once(child.stdout, 'data');
    const began = performance.now();
    if (killAfterMs !== undefined) await sleep(killAfterMs).then(() => child.kill('SIGKILL'));
    const [, signal] = await exited;
    const ms = performance.now() - began;
    const backups = listBackups(machine).map(({ path }) => stateOf(path));
    return { ms, signal, left: { store: stateOf(databasePath(machine)), backups } };
  }

  let whole = await upgrade();
  assert.deepEqual(whole.left, WHOLE_OUTCOMES.at(-1));
  const outcomes = [];
  while (outcomes.length < kills) {
    const run = await upgrade(random() * whole.ms);
    if (run.signal) outcomes.push(run.left);
    else whole = { ...run, ms: run.ms / 2 };
  }
  return outcomes;
}

/** Kills a runtime or a sidecar just after it has created the database's file. Returns what the next process found. */
export async function killFirstOpens(box, { kills, seed }) {
  const random = seeded(seed);
  const params = { name: 'memory_record', arguments: { content: 'First' } };
  const outcomes = [];
  for (let n = 0; n < kills; n++) {
    const env = { ...box.env, MIO_HOME: join(box.home, `new-${n}`) };
    const words = n % 2 ? [programPath(box.machine, 'runtime')] : [programPath(box.machine, 'mio'), 'mcp'];
    const child = spawn(process.execPath, words, { cwd: box.project, env });
    const exited = once(child, 'exit');
    box.onDispose(() => child.kill('SIGKILL'));
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`);
    await until('the new database', () => existsSync(join(env.MIO_HOME, 'mio.db')), 1);
    await sleep(random() * 30);
    child.kill('SIGKILL');
    await exited;
    const { id = '' } = await box.json(['remember', 'Second'], { env });
    const db = new Database(join(env.MIO_HOME, 'mio.db'));
    const hasNextNote = db.prepare('SELECT 1 FROM notes WHERE id = ?').get(id) !== undefined;
    outcomes.push({ integrity: db.pragma('integrity_check', { simple: true }), hasNextNote });
    db.close();
  }
  return outcomes;
}
