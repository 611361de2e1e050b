import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { ALLOWED_HANDLES, grownPast, longDay } from './long-day.ts';
import { isLinux } from './support.ts';

test.runIf(isLinux)(
  'twelve simulated hours leave no handle or timer behind',
  async () => {
    const box = sandbox();
    expect(grownPast(await longDay(box, 12), ALLOWED_HANDLES)).toEqual([]);
    // The runtime's own timers ran on the simulated clock.
    expect((await box.invoke('data.backups')).backups).toMatchObject([{ reason: 'daily' }]);
  },
  180_000,
);
