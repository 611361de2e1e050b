import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { longDay } from './long-day.ts';
import { isLinux } from './support.ts';

test.runIf(isLinux)(
  'twelve simulated hours grow neither memory nor handles',
  async () => {
    const box = sandbox();
    await longDay(box, 12);
    // The runtime's own timers ran on the simulated clock.
    expect((await box.invoke('data.backups')).backups).toMatchObject([{ reason: 'daily' }]);
  },
  180_000,
);
