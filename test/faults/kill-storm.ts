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
        while (!state.isOver) await Promise.all([work(sidecar, `${name}-${n}`, n++), sleep(30)]);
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

/** Transcripts that grow in bursts, each ending in the middle of a line. Returns how many turns were written. */
async function writeTranscripts(box, random, state) {
  let turns = 0;
  while (!state.isOver) {
    const session = claudeSession(box);
    session.write();
    for (let burst = 0; burst < 10 && !state.isOver; burst++) {
      const text = jsonLines(Array.from({ length: 1 + random() * 30 }, () => session.turn(`Task ${++turns}`)).flat());
      const cut = Math.floor(random() * text.length);
      appendFileSync(session.path, text.slice(0, cut));
      await sleep(100);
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
  await box.invoke('runtime.info');
  await until('every turn', () => column("SELECT count(*) FROM turns WHERE outcome = 'success'")[0] >= turns, 200);
  await until('the jobs to end', () => !store.get("SELECT 1 FROM jobs WHERE status = 'running'"), 200);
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
  assert.deepEqual(column('PRAGMA integrity_check'), ['ok']);
  none('broken references', 'PRAGMA foreign_key_check');
}

/** Kills Mio's processes at random while agents work. The seed fixes victims and gaps, not what each was doing. */
export async function killStorm(box, { kills, seed, withApp = false }) {
  box.chooseToRead();
  const random = seeded(seed);
  const state = {
    isOver: false,
    acknowledged: { notes: [], jobs: [], watches: [] },
    errors: [],
    heard: (table, { id, error }) => (error ? state.errors.push(error) : state.acknowledged[table].push(id)),
  };
  const killApp = withApp && (await keepAppRunning(box));
  const transcripts = writeTranscripts(box, seeded(seed + 1), state);
  const agents = Array.from({ length: AGENTS }, (_, n) => agent(box, `agent${n}`, state));
  const working = Promise.all(agents.map(({ done }) => done));
  const killers = {
    runtime: () => processesOf(box, 'runtime').filter(kill).length > 0,
    reader: () => processesOf(box, 'observer.worker').filter(kill).length > 0,
    sidecar: (choice) => agents[Math.floor(choice * AGENTS)].kill(),
    ...(killApp && { app: killApp }),
  };
  const killed = Object.fromEntries(Object.keys(killers).map((name) => [name, 0]));
  const victims = ['runtime', 'sidecar', ...Object.keys(killers)];

  async function storm() {
    await until('work to begin', () => Object.values(state.acknowledged).every((ids) => ids.length > 0));
    for (let n = 0; n < kills; n++) {
      const [victim, choice] = [victims[Math.floor(random() * victims.length)], random()];
      await sleep(random() * LONGEST_GAP_MS);
      await until(`a ${victim} to kill`, () => killers[victim](choice), 100);
      killed[victim]++;
    }
  }

  try {
    await Promise.race([storm(), working]);
  } finally {
    state.isOver = true;
  }
  await working;
  const turns = await transcripts;
  await verify(box, state, turns);
  const counts = Object.entries(state.acknowledged).map(([table, ids]) => [table, ids.length]);
  return { killed, turns, ...Object.fromEntries(counts), callsCutShort: state.errors.length };
}
