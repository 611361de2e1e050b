import { z } from 'zod';
import { runtimeState } from '../../../base/socket/control.ts';
import { runtimeOperations } from '../../../contract/runtime.ts';
import { defineTool, type Tool } from '../tool.ts';

/** The dashboard's token starts jobs and reads files, so only a tool that hosts ask about may give it out. */
export const dashboardTools: Tool[] = (['start', 'stop', 'status'] as const).map((action) =>
  defineTool({
    name: `mio_dashboard_${action}`,
    aliases: [`mio.dashboard.${action}`],
    description: runtimeOperations[`dashboard.${action}`].summary,
    effect: action === 'start' ? 'command' : runtimeOperations[`dashboard.${action}`].effect,
    input: () => z.object({}),
    async run(_, { mio, invoke }) {
      if (action === 'start') return invoke('dashboard.start', {});
      if (!(await runtimeState(mio.machine)).running) return { running: false, url: null };
      const { running, url } = await invoke(`dashboard.${action}`, {});
      return { running, url: url && `${new URL(url).origin}/` };
    },
  }),
);
