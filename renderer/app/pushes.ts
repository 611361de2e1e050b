import { bridge, connection } from '../data/bridge.ts';
import { chosenProject } from '../data/projects.ts';
import { refresh } from '../data/query.ts';
import { navigate } from '../data/route.ts';

export function followPushes(): void {
  // Nothing announces a host that was installed meanwhile.
  addEventListener('focus', () => refresh(['hosts']));
  bridge.subscribe((push) => {
    if (push.type === 'changed') return refresh(push.topics);
    if (push.type === 'navigate') {
      // What a notification names may belong to any project.
      if (push.route.id) chosenProject.set('');
      return navigate(push.route.page, push.route.id);
    }
    connection.set(push);
    if (push.state === 'connected') refresh();
  });
}
