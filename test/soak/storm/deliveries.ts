// Sessions of a host with Mio's plugin each start one job, and must hear of its end once.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { SESSION_ARGUMENT } from '../../../core/agents/hooks/plugin-source.ts';
import { until } from '../../faults/support.ts';
import { PATIENT } from '../../supervision/wakes/agents.ts';
import { mortalCommands } from './mortal.ts';

/** As on an overloaded machine, where a hook's time is up before it has begun. */
const OUT_OF_TIME = { MIO_HOOK_TIMEOUT_MS: '1' };

function listeners(box, storm) {
  const hooks = mortalCommands(box, storm, 'hook');
  /** How often an agent has heard of each job's end. */
  const told = new Map();
  /** How often a hook had printed it and was then killed. Mio cannot know that, and may tell it again. */
  const toldByKilled = new Map();
  const messageOf = (job) => box.mio.store.get('SELECT wake_id FROM inbox WHERE source_id = ?', job);

  function hear(text, counts = told) {
    for (const [, job] of text.matchAll(/\((job_\w+)\) exited/g)) {
      if (told.has(job)) counts.set(job, (counts.get(job) ?? 0) + 1);
    }
  }

  /** Answers whether it ran to its end. `quoting` is a job whose wake this prompt is, and whose details it brings. */
  async function hook(session_id, event, { quoting = 'none', ...fields } = {}) {
    const input = JSON.stringify({ event, session_id, cwd: box.project, pid: process.pid, ...fields });
    const env = storm.isOver ? PATIENT : storm.random() < 0.25 ? OUT_OF_TIME : {};
    const { stdout, wasKilled } = await hooks.run(['hook', 'pi'], { input, env });
    const news = stdout.replaceAll(quoting, '');
    hear(news);
    if (wasKilled) hear(news, toldByKilled);
    return !wasKilled;
  }

  async function wholeHook(...given) {
    while (!(await hook(...given)));
  }

  async function startJob(sessionId) {
    await wholeHook(sessionId, 'prompt', { prompt: 'Build it' });
    const input = { command: 'exit 3', name: sessionId };
    const { id } = await box.invoke('jobs.start', input, { door: 'mcp', host: 'pi', sessionId });
    told.set(id, 0);
    return id;
  }

  async function withToolResult(sessionId, job) {
    await until('the exit', () => box.mio.store.get("SELECT 1 FROM events WHERE source_id = ? AND type = 'exit'", job));
    await hook(sessionId, 'tool', { tool: 'read' });
  }

  /** Half of the waiters die with a wake that they have claimed, and whatever they had written of it is thrown away. */
  async function byWake(sessionId, job) {
    await wholeHook(sessionId, 'stop');
    const waiter = box.start(['hook', 'pi', '--wait']);
    const written = once(createInterface(waiter.stdout), 'line');
    waiter.stdin.write(`${JSON.stringify({ session_id: sessionId })}\n`);
    await until('the wake to be claimed', () => messageOf(job)?.wake_id);
    if (storm.random() < 0.5) return waiter.kill('SIGKILL') && storm.count('waiter');
    const { text } = JSON.parse((await written)[0]);
    waiter.stdin.end();
    hear(text);
    await wholeHook(sessionId, 'prompt', { prompt: text, quoting: job });
  }

  /** The first sidecar is killed around the moment of its answer. If none came, the agent asks the next. */
  async function byWaiting(sessionId, job) {
    for (let isDoomed = true; told.get(job) === 0; isDoomed = false) {
      const { call, client, pid } = await box.mcp({ env: { MIO_HOST: 'pi' } });
      const answer = call('wait', { id: job, timeout_s: 50, [SESSION_ARGUMENT]: sessionId }).catch(() => undefined);
      if (isDoomed) await sleep(150 * storm.random());
      if (isDoomed && storm.kill(pid)) storm.count('sidecar');
      const { error, ended } = (await answer) ?? {};
      assert.equal(error, undefined);
      if (ended) told.set(job, 1);
      await client.close();
    }
  }

  return { told, toldByKilled, wholeHook, startJob, ways: [withToolResult, byWake, withToolResult, byWaiting] };
}

export async function deliveries(box, storm, pauseMs = 2000) {
  const { told, toldByKilled, wholeHook, startJob, ways } = listeners(box, storm);
  const sessions = [];
  for (; !storm.isOver; await sleep(pauseMs)) {
    const id = `listener-${sessions.length}`;
    sessions.push(id);
    const job = await startJob(id).catch((error) => assert.equal(error.code, 'runtime_unavailable', error));
    if (job) await ways[told.size % ways.length](id, job);
  }
  return async () => {
    // A wake counts as lost, and a killed `wait` as over, only after a minute.
    const open = "SELECT 1 FROM wakes WHERE status = 'sent' UNION SELECT 1 FROM waits WHERE lease_until > ?";
    await until('wakes and waits to lapse', () => !box.mio.store.get(open, Date.now()), 500, 120_000);
    for (const id of sessions) await wholeHook(id, 'prompt', { prompt: 'Go on' });
    const wrong = [...told].filter(([job, times]) => times < 1 || times > 1 + (toldByKilled.get(job) ?? 0));
    assert.deepEqual(wrong, [], 'The end of a job was not told once.');
    return { deliveries: told.size, toldAgain: [...told.values()].filter((times) => times > 1).length };
  };
}
