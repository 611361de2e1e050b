import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { invoker } from '../../../core/base/operations/request.ts';
import { startChangeFeed } from '../../../core/base/store/changes.ts';
import { createDispatcher } from '../../../core/doors/dispatch/dispatcher.ts';
import { localHandlers } from '../../../core/doors/dispatch/local-handlers.ts';
import { startApprovals } from '../../../core/supervision/approvals/approvals.ts';
import { controlHandlers } from '../../../core/supervision/watches/control.ts';
import { creationHandlers } from '../../../core/supervision/watches/create.ts';
import { Supervisor } from '../../../core/supervision/watches/supervisor.ts';
import { sandbox } from '../../support/sandbox.ts';

export const HOUR = 3_600_000;
export const AGENT = { door: 'mcp', host: 'codex', sessionId: 'session-1' };

export const linesOf = (path) => (existsSync(path) ? readFileSync(path, 'utf8').split('\n').filter(Boolean) : []);

/** The watches' part of the runtime inside this process, so that a test can move its clock. */
export function rig() {
  const box = sandbox();
  const handlers = { ...localHandlers, 'runtime.info': () => ({}) };
  const dispatch = createDispatcher(box.mio, handlers);
  const changes = startChangeFeed(box.mio.store, box.mio.log);
  const approvals = startApprovals({ mio: box.mio, changes });
  Object.assign(handlers, approvals.handlers);
  function start() {
    const started = new Supervisor(box.mio);
    Object.assign(handlers, creationHandlers(started), controlHandlers(started));
    return started;
  }
  let supervisor = start();
  changes.subscribe((topics) => supervisor.notice(topics));
  box.onDispose(async () => {
    approvals.dispose();
    changes.dispose();
    await supervisor.dispose();
  });

  const invoke = (name, input = {}, caller = {}, signal = undefined) =>
    invoker(dispatch, { caller: { door: 'cli', cwd: box.project, env: box.env, ...caller }, signal })(name, input);
  const inspect = ({ id }) => invoke('watches.inspect', { id });

  return {
    ...box,
    invoke,
    inspect,
    log: join(box.project, 'build.log'),
    append: (text) => appendFileSync(join(box.project, 'build.log'), text),
    checkNow: ({ id }) => invoke('watches.checkNow', { id }),
    becomes: (watch, expected) => expect.poll(() => inspect(watch)).toMatchObject(expected),
    eventTypes: async (watch) => (await inspect(watch)).events.map(({ type }) => type).reverse(),
    episodes: async (watch) => (await inspect(watch)).episodes.map(({ kind, state }) => `${kind} ${state}`).reverse(),
    /** Writing the watch's output fails from now on, as on a full disk. */
    blockOutput: ({ id }) => mkdirSync(join(box.mioHome, 'watches', `${id}.log.new`)),
    /** The machine sleeps, and the timer fires on waking. */
    sleepFor(ms) {
      box.clock.offset += ms;
      supervisor.tick();
    },
    /** Stops the clock, and returns how to start it again. */
    freeze() {
      const { now } = box.machine;
      const stoppedAt = now();
      box.machine.now = () => stoppedAt;
      return () => Object.assign(box.machine, { now });
    },
    async restart(meanwhile = () => {}) {
      await supervisor.dispose();
      meanwhile();
      supervisor = start();
    },
  };
}
