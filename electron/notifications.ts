import { randomUUID } from 'node:crypto';
import { Notification } from 'electron';
import type { Log } from '../core/base/system/log.ts';
import type { Machine } from '../core/base/system/machine.ts';
import type { Route } from '../core/contract/bridge.ts';
import type { MioEvent } from '../core/contract/events.ts';
import { iconPath } from './icon-files.ts';
import { type Notice, NoticeQueue, notificationBody } from './notices.ts';
import type { Words } from './words.ts';

/** A notification that has been garbage-collected no longer reports its click. */
const KEPT_FOR_CLICKS = 100;
const RETRY_HELD_MS = 1000;

interface Notifier {
  announce(events: MioEvent[]): void;
  show(notice: Notice): void;
  dispose(): void;
}

export function startNotifier(machine: Machine, log: Log, words: () => Words, open: (route: Route) => void): Notifier {
  const queue = new NoticeQueue();
  let kept: Notification[] = [];
  let timer: NodeJS.Timeout | undefined;
  const run = randomUUID();
  let count = 0;

  // A toast from before a restart has no object here to report its click. Its event is in the inbox.
  if (machine.platform === 'win32') {
    Notification.handleActivation((details) => details.arguments.includes(run) || open({ page: 'inbox' }));
  }

  function show({ title, body, route }: Notice): void {
    const notification = new Notification({
      id: `${run}-${++count}`,
      title,
      body: notificationBody(machine.platform, body),
      ...(machine.platform !== 'darwin' && { icon: iconPath(machine, 'app.png') }),
    });
    notification.on('click', () => open(route));
    notification.on('failed', (_, reason) => log.error('A notification was not shown; it is in the inbox', reason));
    kept = [...kept.slice(1 - KEPT_FOR_CLICKS), notification];
    notification.show();
  }

  function flush(): void {
    clearTimeout(timer);
    queue.take(words(), machine.now()).forEach(show);
    if (!queue.isEmpty) timer = setTimeout(flush, RETRY_HELD_MS);
  }

  return {
    show,
    announce(events) {
      for (const event of events) queue.add(event);
      flush();
    },
    dispose: () => clearTimeout(timer),
  };
}
