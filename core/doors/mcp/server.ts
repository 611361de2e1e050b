import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { reportFailure } from '../../base/operations/failure.ts';
import type { Progress } from '../../base/operations/handlers.ts';
import { type Dispatch, invoker } from '../../base/operations/request.ts';
import type { Mio } from '../../base/store/mio.ts';
import { VERSION } from '../../base/system/version.ts';
import { published } from '../../contract/errors.ts';
import { endTelling, newTelling } from '../../supervision/events/telling.ts';
import { toolCaller } from './caller.ts';
import { TOOLS } from './catalog.ts';
import { describeTool, findTool, toolInput } from './listing.ts';
import { getPrompt, PROMPTS } from './prompts.ts';
import type { StdioTransport } from './stdio.ts';

/** Codex shows the first 250 characters, and repeats the whole text in every tool's description. */
const INSTRUCTIONS =
  'Mio is the memory shared by all coding agents here, and supervises long commands. Use memory_query before redoing past work, memory_record for lasting decisions, and monitor_start for servers and long builds instead of polling.';

const textResult = (value: unknown) => ({
  content: [{ type: 'text' as const, text: typeof value === 'string' ? value : JSON.stringify(value) }],
});

export function createMcpServer(mio: Mio, dispatch: Dispatch, transport: StdioTransport, listAll: boolean): Server {
  const server = new Server(
    { name: 'mio', version: VERSION },
    { capabilities: { tools: {}, prompts: {} }, instructions: INSTRUCTIONS },
  );

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: TOOLS.filter((tool) => listAll || tool.byDefault).map(describeTool),
  }));

  server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts: PROMPTS }));
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => getPrompt(params.name));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, requestId, sendNotification }) => {
    let notified = 0;
    function progress({ message }: Progress): void {
      const progressToken = params._meta?.progressToken;
      if (progressToken === undefined) return;
      const notification = { progressToken, progress: ++notified, message };
      sendNotification({ method: 'notifications/progress', params: notification }).catch(() => {});
    }
    const telling = newTelling();
    const end = (isThrough: boolean) => endTelling(mio.machine, telling, isThrough);
    try {
      const tool = findTool(TOOLS, params.name);
      const { caller: agent, input } = toolCaller(mio, server.getClientVersion()?.name, params);
      const caller = { ...agent, telling };
      const invoke = invoker(dispatch, { caller, signal, progress });
      const result = await tool.run(toolInput(tool, input), { mio, caller, signal, progress, invoke });
      // A cancelled call gets no answer.
      if (signal.aborted) end(false);
      else transport.onAnswered(requestId, end);
      return textResult(result);
    } catch (error) {
      end(false);
      return { ...textResult({ error: published(reportFailure(mio, error)) }), isError: true };
    }
  });

  return server;
}
