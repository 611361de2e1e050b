import { z } from 'zod';
import { runtimeState } from '../../../base/socket/control.ts';
import { runtimeOperations } from '../../../contract/runtime.ts';
import { defineTool, type Tool } from '../tool.ts';

export const dashboardTools: Tool[] = (['start', 'stop', 'status'] as const).map((action) =>
  defineTool({
    name: `mio_dashboard_${action}`,
    aliases: [`mio.dashboard.${action}`],
    description: runtimeOperations[`dashboard.${action}`].summary,
    effect: runtimeOperations[`dashboard.${action}`].effect,
    input: () => z.object({}),
    async run(_, { mio, invoke }) {
      if (action !== 'start' && !(await runtimeState(mio.machine)).running) return { running: false, url: null };
      return invoke(`dashboard.${action}`, {});
    },
  }),
);
