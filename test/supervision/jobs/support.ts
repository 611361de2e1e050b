import { expect } from 'vitest';
import { worded } from '../../../core/contract/message.ts';
import { selectEvents } from '../../../core/supervision/events/rows.ts';
import { isAlive, sandbox } from '../../support/sandbox.ts';

export const isPosix = process.platform !== 'win32';

export const node = (script) => [process.execPath, '-e', script];

/** Shell text that waits until the test calls `open(name)`. */
export const gate = (name) => `while [ ! -e ${name} ]; do sleep 0.05; done`;

export function jobBox(options = {}) {
  const box = sandbox(options);
  // Also when the test has killed the runtime, which the sandbox's own clean-up needs.
  box.onDispose(async () => {
    const { jobs } = await box.invoke('jobs.list', { all: true, running: true });
    if (jobs.length > 0) await box.invoke('jobs.stopAll', { all: true });
  });
  const get = (id) => box.invoke('jobs.get', { id });
  const events = (id, type = undefined) =>
    worded(selectEvents(box.mio.store, 'source_id = @id ORDER BY id', { id })).filter(
      (event) => !type || event.type === type,
    );
  const log = async (id, query = {}) =>
    (await box.invoke('jobs.logs', { id, since: 0, limit: 10_000, ...query })).lines.map(({ text }) => text);
  return {
    ...box,
    get,
    events,
    log,
    launch: (input, caller = {}) => box.invoke('jobs.start', input, caller),
    open: (name) => box.write(`shop-api/${name}`, ''),
    ended: (id) => box.invoke('jobs.wait', { id }),
    printed: (id, text) => expect.poll(async () => (await log(id)).join('\n')).toContain(text),
    async killRuntime() {
      const { pid } = await box.invoke('runtime.info');
      process.kill(pid, 'SIGKILL');
      await expect.poll(() => isAlive(pid)).toBe(false);
      return pid;
    },
  };
}
