import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { claudeSession, jsonLines } from '../memory/observer/samples.ts';
import { appCommand } from '../support/desktop.ts';
import { startDisplay } from '../support/display.ts';
import { processesOf, seeded, until } from './support.ts';

const AGENTS = 2;
const LONGEST_GAP_MS = 900;

/** Mio keeps 1,000 finished jobs and allows 1,000 watches, and other workloads need some of each. */
const MOST_JOBS = 500;

function kill(pid) {
  try {
    return process.kill(pid, 'SIGKILL');
  } catch {
    return false;
  }
}

/** An agent that records notes and starts jobs and watches. It remembers what Mio acknowledged. */
function agent(box, name, state) {
  let pid = 0;

  async function work({ call }, label, n) {
    const note = await call('memory_record', { content: `Note ${label}` });
    state.heard('notes', note);
    if (state.acknowledged.jobs.length >= MOST_JOBS) return;
    if (n % 8 === 2) {
      const command = 'echo FOUND one; sleep 0.3; echo FOUND two; exit 3';
      state.heard('jobs', await call('monitor_start', { command, match: 'FOUND', name: label, background: true }));
    } else if (n % 8 === 6) {
      const path = box.write(`shop-api/logs/${label}.log`, 'building\n');
      state.heard('watches', await call('watch_file', { path, ok: 'built' }));
      appendFileSync(path, 'built\n');
    }
  }

  async function run() {
    for (let n = 0; !state.isOver; ) {
      const sidecar = await box.mcp();
      pid = sidecar.pid;
      try {
        while (!state.isOver) await Promise.all([work(sidecar, `${name}-${n}`, n++), sleep(30 * state.slowness)]);
      } catch (error) {
        if (pid !== 0) throw error;
      }
    }
  }

  return {
    done: run(),
    kill() {
      const victim = pid;
      pid = 0;
      return victim !== 0 && kill(victim);
    },
  };
}

/** Some are instructions, from which Mio learns rules. */
const promptOf = (n) => (n % 50 === 0 ? `From now on, never edit table${n}.sql by hand.` : `Carry out task ${n}`);

/** Transcripts that grow in bursts, each ending in the middle of a line. Returns how many turns were written. */
async function writeTranscripts(box, random, state) {
  let turns = 0;
  while (!state.isOver) {
    const session = claudeSession(box);
    session.write();
    for (let burst = 0; burst < 10 && !state.isOver; burst++) {
      const text = jsonLines(Array.from({ length: 1 + random() * 30 }, () => session.turn(promptOf(++turns))).flat());
      const cut = Math.floor(random() * text.length);
      appendFileSync(session.path, text.slice(0, cut));
      await sleep(100 * state.slowness);
      appendFileSync(session.path, text.slice(cut));
    }
  }
  return turns;
}

async function keepAppRunning(box) {
  await box.invoke('settings.update', { onboarded: true });
  const { env } = await startDisplay(box);
  const { executablePath, args } = appCommand('--hidden');
  const start = () => spawn(executablePath, args, { env, stdio: 'ignore' });
  let app = start();
  const end = () => app.kill('SIGKILL') && once(app, 'exit');
  box.onDispose(end);
  return async () => {
    assert.ok(await end(), 'The app had ended by itself.');
    app = start();
    return true;
  };
}

async function verify(box, { acknowledged, errors }, turns) {
  const { store } = box.mio;
  const column = (sql) => store.db.prepare(sql).pluck().all();
  const none = (what, sql) => assert.deepEqual(store.all(sql), [], what);
  await until('every turn', () => column("SELECT count(*) FROM turns WHERE outcome = 'success'")[0] >= turns, 200);
  await until(
    'the jobs to end',
    () => !store.get("SELECT 1 FROM jobs WHERE status = 'running' AND name LIKE 'agent%'"),
    200,
  );
  const succeeded = () => column("SELECT source_id FROM events WHERE type = 'succeeded'");
  await until('the watches', () => new Set(acknowledged.watches).isSubsetOf(new Set(succeeded())), 200);
  await until('one runtime to be left', () => processesOf(box, 'runtime').length === 1, 200);

  assert.deepEqual(
    errors.filter(({ code }) => code !== 'runtime_unavailable'),
    [],
  );
  for (const [table, ids] of Object.entries(acknowledged)) {
    assert.deepEqual([...new Set(ids).difference(new Set(column(`SELECT id FROM ${table}`)))], [], `lost ${table}`);
  }
  assert.deepEqual(store.get('SELECT count(*) AS stored, count(DISTINCT prompt) AS different FROM turns'), {
    stored: turns,
    different: turns,
  });
  none('doubled notes', 'SELECT content FROM notes GROUP BY content HAVING count(*) > 1');
  none('doubled events', "SELECT source_id, type FROM events WHERE type != 'match' GROUP BY 1, 2 HAVING count(*) > 1");
  for (const id of acknowledged.jobs) {
    const job = store.get(
      `SELECT status, exit_code AS code, lines,
         (SELECT sum(count) FROM events WHERE source_id = @id AND type = 'match') AS matches,
         (SELECT count(*) FROM events WHERE source_id = @id AND type = 'exit') AS exits
       FROM jobs WHERE id = @id`,
      { id },
    );
    assert.deepEqual(job, { status: 'exited', code: 3, lines: 2, matches: 2, exits: 1 });
  }
  for (const type of ['note', 'turn']) {
    none(`unindexed ${type}s`, `SELECT id FROM ${type}s WHERE seq NOT IN (SELECT seq FROM ${type}_terms)`);
  }
  none('broken references', 'PRAGMA foreign_key_check');
  // FTS5 would check by what this connection remembers.
  box.mio.close();
  assert.deepEqual(box.mio.store.all('PRAGMA integrity_check'), [{ integrity_check: 'ok' }]);
}

/**
 * Kills Mio's processes at random while agents work. The seed fixes victims and gaps, not what each was doing. A workload
 * is `(box, storm) => check`: it works until the storm is over, and may kill processes of its own.
 * `slowness` stretches the agents' pauses, so that a long storm leaves a history that can be embedded and synced.
 */
export async function killStorm(box, { kills, seed, withApp = false, workloads = [], slowness = 1 }) {
  box.chooseToRead();
  const random = seeded(seed);
  const killed = {};
  const state = {
    isOver: false,
    slowness,
    acknowledged: { notes: [], jobs: [], watches: [] },
    errors: [],
    heard: (table, { id, error }) => (error ? state.errors.push(error) : state.acknowledged[table].push(id)),
    random: seeded(seed + 2),
    kill,
    killed,
    count(victim) {
      killed[victim] = (killed[victim] ?? 0) + 1;
    },
  };
  const killers = {
    runtime: () => processesOf(box, 'runtime').filter(kill).length > 0,
    reader: () => processesOf(box, 'observer.worker').filter(kill).length > 0,
    sidecar: (choice) => agents[Math.floor(choice * AGENTS)].kill(),
    ...(withApp && { app: await keepAppRunning(box) }),
  };
  const victims = ['runtime', 'sidecar', ...Object.keys(killers)];
  const transcripts = writeTranscripts(box, seeded(seed + 1), state);
  const agents = Array.from({ length: AGENTS }, (_, n) => agent(box, `agent${n}`, state));
  const working = Promise.all(agents.map(({ done }) => done));
  // A long storm goes on after one workload's fault, and reports all of them.
  const faults = [];
  const noteFault = (error) => void faults.push(error);
  const loads = workloads.map((workload) => workload(box, state).catch(noteFault));

  async function storm() {
    await until('work to begin', () => Object.values(state.acknowledged).every((ids) => ids.length > 0));
    while (!state.isOver && Object.values(killed).reduce((sum, count) => sum + count, 0) < kills) {
      const [victim, choice] = [victims[Math.floor(random() * victims.length)], random()];
      await sleep(random() * LONGEST_GAP_MS);
      await until(`a ${victim} to kill`, () => state.isOver || killers[victim](choice), 100);
      state.count(victim);
    }
  }

  try {
    await Promise.race([storm(), working]);
  } finally {
    state.isOver = true;
    // Also after a fault, nothing must go on working, and the sandbox needs a runtime to stop its jobs.
    await Promise.allSettled([working, ...loads]);
    await box.invoke('runtime.info');
  }
  await working;
  const turns = await transcripts;
  await verify(box, state, turns).catch(noteFault);
  const counts = Object.entries(state.acknowledged).map(([table, ids]) => [table, ids.length]);
  const figures = { killed, turns, ...Object.fromEntries(counts), callsCutShort: state.errors.length };
  for (const check of await Promise.all(loads)) Object.assign(figures, await check?.().catch(noteFault));
  if (faults.length > 0) throw new AggregateError(faults, JSON.stringify(figures));
  return figures;
}
