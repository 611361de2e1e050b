import type { Route } from '../../core/contract/bridge.ts';
import { bridge, connection, desktop } from '../data/bridge.ts';
import { chosenProject } from '../data/projects.ts';
import { refresh } from '../data/query.ts';
import { navigate, openedAt } from '../data/route.ts';

/** What a notification or the tray names may belong to any project. */
function widenFor({ id }: Route): void {
  if (id) chosenProject.set('');
}

export function followPushes(): void {
  // A closed window is opened on the route, and gets no push.
  if (desktop) widenFor(openedAt);
  // Nothing announces a host that was installed meanwhile.
  addEventListener('focus', () => refresh(['hosts']));
  bridge.subscribe((push) => {
    if (push.type === 'changed') return refresh(push.topics);
    if (push.type === 'navigate') {
      widenFor(push.route);
      return navigate(push.route.page, push.route.id);
    }
    connection.set(push);
    if (push.state === 'connected') refresh();
  });
}
