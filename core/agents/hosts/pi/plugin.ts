import { type PluginOptions, pluginPrelude } from '../../hooks/plugin-source.ts';

const EXTENSION = `
const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((block) => block.text ?? '').join('\\n');

export default function (pi) {
  let ending = 'success';
  const wakes = listen(({ text }) =>
    pi.sendMessage({ customType: 'mio-wake', content: text, display: true }, { triggerTurn: true, deliverAs: 'followUp' }),
  );
  const contextMessage = (content) => ({ customType: 'mio-context', content, display: false });

  // An extension that throws can stop pi.
  function on(name, handler) {
    try {
      pi.on(name, async (event, ctx) => {
        try {
          const session = { session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd, headless: !ctx.hasUI };
          return await handler(event, session);
        } catch {
          return undefined;
        }
      });
    } catch {
      // This version of pi has no such event.
    }
  }

  function report(session, facts) {
    const answer = tell({ ...session, ...facts });
    if (!session.headless && facts.event !== 'end') answer.then(() => wakes.add(session.session_id));
    return answer;
  }

  on('session_start', (event, session) => void report(session, { event: 'start', cause: event.reason }));

  on('before_agent_start', async (event, session) => {
    const context = event.prompt === undefined ? '' : await report(session, { event: 'prompt', prompt: event.prompt });
    return {
      ...(RULES && { systemPrompt: event.systemPrompt + '\\n\\n' + RULES }),
      ...(context && { message: contextMessage(context) }),
    };
  });

  on('message_end', async ({ message }, session) => {
    if (message.role === 'assistant') {
      ending = { error: 'failure', aborted: 'aborted' }[message.stopReason] ?? 'success';
    } else if (message.customType === 'mio-wake') {
      const context = await report(session, { event: 'prompt', prompt: textOf(message.content) });
      if (context) pi.sendMessage(contextMessage(context), { deliverAs: 'steer' });
    }
  });

  on('tool_call', (event, session) => {
    if (event.toolName.startsWith('mcp__mio__')) event.input[SESSION_ARGUMENT] = session.session_id;
  });

  on('tool_result', async ({ toolName: tool, input, content, isError }, session) => {
    if (!/^(bash|read|edit|write)$/.test(tool) || (isError && tool !== 'bash')) return undefined;
    const error = isError ? textOf(content) : undefined;
    const context = await tell({ ...session, event: 'tool', tool, input: { path: input.path, command: input.command }, error });
    return context ? { content: [...content, { type: 'text', text: context }] } : undefined;
  });

  // A retry can follow agent_end, but old versions have nothing later. The timer stands in for agent_settled there.
  let settling;
  const settle = (session, aborted) => {
    clearTimeout(settling);
    return report(session, { event: 'stop', ending: aborted ? 'aborted' : ending });
  };
  on('agent_start', () => clearTimeout(settling));
  on('agent_end', (_, session) => {
    settling = setTimeout(settle, ending === 'failure' ? 20_000 : 1000, session);
    settling.unref();
  });
  on('agent_settled', (event, session) => void settle(session, event.aborted));

  on('session_shutdown', async (event, session) => {
    clearTimeout(settling);
    if (event.reason !== 'reload') await report(session, { event: 'end' });
    wakes.close();
  });
}
`;

/** The text of `<agent folder>/extensions/mio.js`. */
export function pluginSource(options: PluginOptions): string {
  return pluginPrelude('pi', options) + EXTENSION;
}
