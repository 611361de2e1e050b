// Sessions of a host with Mio's plugin each start one job, and must hear of its end once.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { launcherPath, refreshLauncher } from '../../../core/agents/adapter/launcher.ts';
import { SESSION_ARGUMENT } from '../../../core/agents/hooks/plugin-source.ts';
import { killedWriting, until } from '../../faults/support.ts';
import { PATIENT } from '../../supervision/wakes/agents.ts';
import { mortalCommands } from './mortal.ts';

/** As on an overloaded machine, where a hook's time is up before it has begun. */
const OUT_OF_TIME = { MIO_HOOK_TIMEOUT_MS: '1' };

const CURL_PATIENCE_MS = 2000;

/** What the agents have heard. A piece of news is a job's id, or a handoff's note made to look like one. */
function ledger() {
  const told = new Map();
  /** How often it came from a process that was then killed. Mio cannot know that it arrived, and may tell it again. */
  const toldByKilled = new Map();
  const add = (counts, news) => counts.set(news, (counts.get(news) ?? 0) + 1);
  return {
    told,
    hear(text, wasKilled) {
      const heard = [...text.matchAll(/\((job_\w+)\) exited/g)]
        .map(([, news]) => news)
        .filter((news) => told.has(news));
      for (const news of heard) add(told, news);
      if (wasKilled) for (const news of heard) add(toldByKilled, news);
    },
    wrong: () => [...told].filter(([news, times]) => times < 1 || times > 1 + (toldByKilled.get(news) ?? 0)),
  };
}

/** Runs hooks as hosts do. A kill takes the launcher's shell alone, or curl with it. */
function mortalLauncher(box, storm) {
  refreshLauncher(box.machine);
  const NODE_OPTIONS = `--require=${box.write('started.cjs', "require('node:fs').writeSync(2, 'started')")}`;
  function start(words, { env }) {
    const options = { cwd: box.project, env: { ...box.env, ...env, NODE_OPTIONS }, detached: true };
    const child = spawn(launcherPath(box.machine), words, options);
    if (storm.random() < 0.7) child.kill = () => child.exitCode === null && storm.kill(-child.pid);
    return child;
  }
  return mortalCommands({ start }, storm, 'launcher');
}

function listeners(box, storm, { told, hear }) {
  const [direct, launcher] = [mortalCommands(box, storm, 'hook'), mortalLauncher(box, storm)];
  const figures = { hooks: 0, answeredByRuntime: 0 };
  const sessions = [];

  function newSession(cwd) {
    const session = { session_id: `listener-${sessions.length}`, cwd };
    sessions.push(session);
    return session;
  }

  /** Answers whether it ran to its end. `quoting` is a job whose wake this prompt is, and whose details it brings. */
  async function hook(session, event, { quoting = 'none', ...fields } = {}) {
    const input = JSON.stringify({ event, ...session, pid: process.pid, ...fields });
    const env = storm.isOver ? PATIENT : storm.random() < 0.25 ? OUT_OF_TIME : {};
    const way = storm.isOver || storm.random() < 0.7 ? launcher : direct;
    const [deaths, began] = [storm.killed.runtime, performance.now()];
    const { stdout, stderr, wasKilled } = await way.run(['hook', 'pi'], { input, env });
    hear(stdout.replaceAll(quoting, ''), wasKilled);
    figures.hooks++;
    if (way === launcher && !wasKilled && stderr === '') figures.answeredByRuntime++;
    // A call that the runtime has taken dies with it, also after curl has given up waiting.
    const isInDoubt = storm.killed.runtime !== deaths || performance.now() - began > CURL_PATIENCE_MS;
    return !wasKilled && (way === direct || env === PATIENT || !isInDoubt);
  }

  async function wholeHook(...given) {
    while (!(await hook(...given)));
  }

  async function startJob(session) {
    await wholeHook(session, 'prompt', { prompt: 'Build it' });
    const { session_id: sessionId, cwd } = session;
    const caller = { door: 'mcp', host: 'pi', sessionId, cwd };
    const { id } = await box.invoke('jobs.start', { command: 'exit 3', name: sessionId }, caller);
    told.set(id, 0);
    return id;
  }

  async function withToolResult(session, job) {
    await until('the exit', () => box.mio.store.get("SELECT 1 FROM events WHERE source_id = ? AND type = 'exit'", job));
    await hook(session, 'tool', { tool: 'read' });
  }

  async function withHandoff({ session_id, cwd }, job) {
    told.set(`${job}_handoff`, 0);
    await box.invoke('handoffs.create', { session: session_id, to: 'pi', note: `(${job}_handoff) exited` });
    await hook(newSession(cwd), 'prompt', { prompt: 'Take over' });
  }

  const fate = (mark) => killedWriting('stdout', mark, storm.random() < 0.5 ? 'before' : 'after');

  /** The first waiter dies just before or just after it writes the wake. If none came, the plugin starts the next. */
  async function byWake(session, job) {
    await wholeHook(session, 'stop');
    let text = '';
    for (let isDoomed = true; !text; isDoomed = false) {
      const waiter = box.start(['hook', 'pi', '--wait'], { env: isDoomed ? fate(job) : {} });
      const closed = once(waiter, 'close');
      createInterface(waiter.stdout).on('line', (line) => ({ text } = JSON.parse(line)));
      waiter.stdin.on('error', () => {}).write(`${JSON.stringify(session)}\n`);
      await until(`the wake for ${job}`, () => text || waiter.signalCode);
      waiter.stdin.end();
      await closed;
      if (isDoomed) storm.count('waiter');
    }
    hear(text, false);
    await wholeHook(session, 'prompt', { prompt: text, quoting: job });
  }

  /** The first sidecar dies just before or just after it writes the answer, or at any time. If none came, the agent asks the next. */
  async function byWaiting({ session_id, cwd }, job) {
    for (let isDoomed = true; told.get(job) === 0; isDoomed = false) {
      const { call, client, pid } = await box.mcp({ cwd, env: { MIO_HOST: 'pi', ...(isDoomed && fate('ended')) } });
      const answer = call('wait', { id: job, timeout_s: 50, [SESSION_ARGUMENT]: session_id }).catch(() => undefined);
      if (isDoomed && storm.random() < 0.3) await sleep(150 * storm.random()).then(() => storm.kill(pid));
      const { error, ended, events } = (await answer) ?? {};
      await client.close();
      if (isDoomed) storm.count('sidecar');
      assert.equal(error, undefined);
      if (!ended) continue;
      assert.deepEqual(
        events.map(({ type }) => type),
        ['exit'],
        `A wait for ${job} did not bring its end.`,
      );
      hear(`(${job}) exited`, isDoomed);
    }
  }

  // A wake takes seconds in which nothing runs, so those go on beside the others.
  const lanes = [[withToolResult, byWaiting, withToolResult, withHandoff], [byWake]];
  return { figures, sessions, newSession, wholeHook, startJob, lanes };
}

export async function deliveries(box, storm, pauseMs = 2000) {
  const heard = ledger();
  const { figures, sessions, newSession, wholeHook, startJob, lanes } = listeners(box, storm, heard);

  /** In a project of its own, whose new sessions take no news that is on its way in another. */
  async function runLane(ways, lane) {
    const cwd = box.repository(`lane-${lane}`);
    for (let round = 0; !storm.isOver; await sleep(pauseMs)) {
      const session = newSession(cwd);
      const job = await startJob(session).catch((error) => assert.equal(error.code, 'runtime_unavailable', error));
      if (job) await ways[round++ % ways.length](session, job);
    }
  }

  const [fault] = (await Promise.allSettled(lanes.map(runLane))).filter(({ reason }) => reason);
  if (fault) throw fault.reason;
  return async () => {
    const unended = "SELECT 1 FROM jobs WHERE status = 'running' AND name LIKE 'listener%'";
    await until('the last jobs to end', () => !box.mio.store.get(unended));
    // A session takes one handoff at a time.
    const untaken = () => box.mio.store.get("SELECT 1 FROM handoffs WHERE status = 'pending'");
    for (let round = 0; round === 0 || (untaken() && round < 5); round++) {
      for (const session of sessions) await wholeHook(session, 'prompt', { prompt: 'Go on' });
    }
    assert.deepEqual(heard.wrong(), [], 'News was not told once.');
    const toldAgain = [...heard.told.values()].filter((times) => times > 1).length;
    return { ...figures, deliveries: heard.told.size, toldAgain };
  };
}
