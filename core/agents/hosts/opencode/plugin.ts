import type { HostName } from '../../../contract/host-names.ts';
import { type PluginOptions, pluginPrelude } from '../../hooks/plugin-source.ts';

const SHARED = `
/** Keeps a fault in this plugin from failing the host's own step. */
const safely = (handler) => async (...values) => {
  try {
    await handler(...values);
  } catch {}
};

/** The sessions of one folder. A sub-agent has a session of its own here, which Mio counts as part of its parent's. */
function sessionsIn(cwd, wake, headless) {
  const wakes = listen(wake);
  const parents = new Map();
  const known = new Set();
  const busy = new Set();
  const rootOf = (id) => (parents.has(id) ? rootOf(parents.get(id)) : id);
  function report(id, facts) {
    const root = rootOf(id);
    if (id !== root && facts.event !== 'tool' && facts.event !== 'waiting') return Promise.resolve('');
    const answer = tell({ session_id: root, agent_id: id === root ? undefined : id, cwd, headless, ...facts });
    if (!headless && facts.event !== 'end') answer.then(() => wakes.add(root));
    return answer;
  }
  return {
    rootOf,
    close: wakes.close,
    created: (id, parent) => parent && parents.set(id, parent),
    prompt(id, prompt, agent) {
      known.add(id);
      busy.add(id);
      return report(id, { event: 'prompt', prompt, permission_mode: agent });
    },
    tool(id, tool, input, exit, output) {
      if (!/^(bash|shell|read|edit|write|patch|apply_patch)$/.test(tool)) return '';
      const { filePath, path, patchText, command } = input ?? {};
      return report(id, { event: 'tool', tool, input: { filePath, path, patchText, command }, error: exit ? output : undefined });
    },
    // Events of other folders' sessions arrive here too, and one end can be announced several times.
    asks: (id) => busy.has(rootOf(id)) && report(id, { event: 'waiting' }),
    answered: (id) => busy.has(rootOf(id)) && report(id, { event: 'tool', heard: false }),
    compacted: (id) => known.has(id) && report(id, { event: 'start', cause: 'compact' }),
    deleted: (id) => known.delete(id) && report(id, { event: 'end' }),
    stop: (id, ending) => busy.delete(id) && report(id, { event: 'stop', ending }),
  };
}
`;

const version1 = (sessionVariable: string) => `
async function server({ client, directory }) {
  const choices = new Map();
  const endings = new Map();
  // Without the agent and model that the user chose, a wake would take the session out of plan mode.
  const wake = ({ session_id: id, text }) =>
    client.session.promptAsync({
      path: { id },
      body: { ...choices.get(id), parts: [{ type: 'text', text, metadata: { source: 'mio' } }] },
    });
  const sessions = sessionsIn(directory, wake, process.argv.slice(2).includes('run'));
  return {
    'chat.message': safely(async ({ sessionID }, { message, parts }) => {
      choices.set(sessionID, { agent: message.agent, model: message.model });
      endings.delete(sessionID);
      const typed = parts.filter((part) => part.type === 'text' && !part.synthetic).map((part) => part.text);
      const text = await sessions.prompt(sessionID, typed.join('\\n'), message.agent);
      if (text) parts.push({ id: parts.at(-1).id + 'm', sessionID, messageID: message.id, type: 'text', synthetic: true, text });
    }),
    'experimental.chat.system.transform': safely((_, { system }) => RULES && system.push(RULES)),
    'shell.env': safely(({ sessionID }, { env }) => sessionID && (env.${sessionVariable} = sessions.rootOf(sessionID))),
    'tool.execute.before': safely(({ tool, sessionID }, { args }) => {
      if (tool.startsWith('mio_')) args[SESSION_ARGUMENT] = sessions.rootOf(sessionID);
    }),
    'tool.execute.after': safely(async ({ tool, sessionID, args }, result) => {
      const context = await sessions.tool(sessionID, tool, args, result.metadata?.exit, result.output);
      if (context) result.output += '\\n\\n' + context;
    }),
    event: safely(({ event: { type, properties: facts } }) => {
      const id = facts.sessionID ?? facts.info?.id;
      if (type === 'session.created' || type === 'session.updated') sessions.created(id, facts.info.parentID);
      if (type === 'session.error') endings.set(id, facts.error?.name === 'MessageAbortedError' ? 'aborted' : 'failure');
      if (type === 'session.compacted') sessions.compacted(id);
      if (type === 'session.idle') sessions.stop(id, endings.get(id));
      if (type === 'session.deleted') sessions.deleted(id);
      if (/^(permission|question)\\.asked$/.test(type)) sessions.asks(id);
      if (/^(permission|question)\\.replied$/.test(type)) sessions.answered(id);
    }),
    dispose: safely(sessions.close),
  };
}
`;

const VERSION_2 = `
async function setup(ctx) {
  // 1.x calls this too.
  if (!ctx.session?.hook) return;
  // Prompts and wakes count once they are in a request. Their context is added to every later request too.
  const prompts = new Set();
  const wakes = new Set();
  const contexts = new Map();
  const commands = new Map();
  const textOf = (content) => content.map((part) => part.text ?? '').join('\\n');
  const sessions = sessionsIn(ctx.location.directory, ({ session_id: sessionID, text }) => {
    wakes.add(text);
    return ctx.session.synthetic({ sessionID, text, metadata: { source: 'mio' } });
  });

  await ctx.session.hook('prompt', safely(({ messageID }) => prompts.add(messageID)));
  await ctx.session.hook('context', safely(async ({ sessionID, agent, system, messages }) => {
    if (RULES) system.push({ type: 'text', text: RULES });
    for (const [index, message] of messages.entries()) {
      if (message.role !== 'user') continue;
      if (prompts.delete(message.id) || (wakes.size > 0 && wakes.delete(textOf(message.content)))) {
        const context = await sessions.prompt(sessionID, textOf(message.content), agent);
        if (context) contexts.set(message.id, context);
      }
      const text = contexts.get(message.id);
      if (text) messages[index] = { ...message, content: [...message.content, { type: 'text', text }] };
    }
  }));
  await ctx.tool.hook('execute.before', safely(({ tool, sessionID, input }) => {
    if (tool === 'shell') commands.set(input.command, sessions.rootOf(sessionID));
    if (!tool.startsWith('mio_')) return;
    // The model must not name a session of its own choice.
    if (sessions.rootOf(sessionID) === sessionID) delete input[SESSION_ARGUMENT];
    else input[SESSION_ARGUMENT] = sessions.rootOf(sessionID);
  }));
  await ctx.shell.hook('create.before', safely(({ command, env }) => {
    if (commands.has(command)) env.OPENCODE_SESSION_ID = commands.get(command);
  }));
  await ctx.tool.hook('execute.after', safely(async ({ tool, sessionID, input, result }) => {
    commands.delete(input.command);
    const text = result && (await sessions.tool(sessionID, tool, input, result.metadata?.exit, result.output?.output));
    if (text && Array.isArray(result.content)) result.content = [...result.content, { type: 'text', text }];
  }));

  const ENDINGS = { 'session.execution.succeeded': 'success', 'session.execution.failed': 'failure', 'session.execution.interrupted': 'aborted' };
  const hear = safely(({ type, data }) => {
    const id = data.sessionID ?? data.form?.sessionID;
    if (type === 'session.created') sessions.created(id, data.parentID);
    if (type in ENDINGS) sessions.stop(id, ENDINGS[type]);
    if (type === 'session.deleted') sessions.deleted(id);
    if (type === 'permission.asked' || type === 'form.created') sessions.asks(id);
    if (type === 'permission.replied' || type === 'form.replied') sessions.answered(id);
  });
  const stop = new AbortController();
  safely(async () => {
    for await (const event of ctx.event.subscribe({ signal: stop.signal })) hear(event);
  })();
  return () => {
    stop.abort();
    sessions.close();
  };
}

export default { id: 'mio', server, setup };
`;

/** The text of `<config folder>/plugins/mio.js`, for both major versions. */
export function pluginSource(options: PluginOptions): string {
  return pluginPrelude('opencode', options) + SHARED + version1('OPENCODE_SESSION_ID') + VERSION_2;
}

/** The same for a fork of 1.x. */
export function forkPluginSource(host: HostName, sessionVariable: string, options: PluginOptions): string {
  return `${pluginPrelude(host, options)}${SHARED}${version1(sessionVariable)}\nexport default { id: 'mio', server };\n`;
}
