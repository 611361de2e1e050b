import { invoker } from '../../../core/base/operations/request.ts';
import { startChangeFeed } from '../../../core/base/store/changes.ts';
import { worded } from '../../../core/contract/message.ts';
import { createDispatcher } from '../../../core/doors/dispatch/dispatcher.ts';
import { localHandlers } from '../../../core/doors/dispatch/local-handlers.ts';
import { selectEvents } from '../../../core/supervision/events/rows.ts';
import { startJobs } from '../../../core/supervision/jobs/service.ts';
import { sandbox } from '../../support/sandbox.ts';

/** The jobs' part of the runtime inside this process, so that a test can move its clock and its timers. */
export function jobsInProcess() {
  const box = sandbox();
  const changes = startChangeFeed(box.mio.store, box.mio.log);
  const service = startJobs({ mio: box.mio, changes });
  const dispatch = createDispatcher(box.mio, { ...localHandlers, ...service.handlers });
  const invoke = (name, input = {}, caller = {}, signal = undefined) =>
    invoker(dispatch, { caller: { door: 'cli', cwd: box.project, env: box.env, ...caller }, signal })(name, input);
  box.onDispose(async () => {
    await invoke('jobs.stopAll', { all: true });
    changes.dispose();
    await service.dispose();
  });
  return { ...box, invoke, events: (id) => worded(selectEvents(box.mio.store, 'source_id = @id ORDER BY id', { id })) };
}
