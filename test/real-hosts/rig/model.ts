import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const events = (list) => list.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
const data = (list) => list.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');

// Each takes `{text}` or `{call: {name, input}}`, and gives the body of a streamed answer.

function anthropic({ text, call }, id) {
  const usage = { input_tokens: 10, output_tokens: 5 };
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'mock-1', content: [], usage };
  const block = call ? { type: 'tool_use', id: `toolu_${id}`, name: call.name, input: {} } : { type: 'text', text: '' };
  const delta = call
    ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
    : { type: 'text_delta', text };
  return events([
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ]);
}

function responses({ text, call }, id) {
  // Only code mode's own tool has no namespace.
  const called = call?.namespace
    ? { type: 'function_call', namespace: call.namespace, arguments: JSON.stringify(call.input) }
    : { type: 'custom_tool_call', input: call?.input };
  const item = call
    ? { ...called, call_id: `call_${id}`, name: call.name }
    : { type: 'message', role: 'assistant', phase: 'final_answer', content: [{ type: 'output_text', text }] };
  const usage = { input_tokens: 10, output_tokens: 5, total_tokens: 15 };
  return events([
    { type: 'response.created', response: { id: `resp_${id}` } },
    { type: 'response.output_item.done', item: { id: `item_${id}`, ...item } },
    { type: 'response.completed', response: { id: `resp_${id}`, usage } },
  ]);
}

const candidate = ({ text, call }) => ({
  candidates: [
    {
      content: { role: 'model', parts: [call ? { functionCall: { name: call.name, args: call.input } } : { text }] },
      finishReason: 'STOP',
    },
  ],
  usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 },
});

function chat({ text, call }, id) {
  const chunk = (choice) => ({ id: `chat_${id}`, object: 'chat.completion.chunk', choices: [{ index: 0, ...choice }] });
  const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const delta = call
    ? { tool_calls: [{ index: 0, id: `call_${id}`, type: 'function', function: called }] }
    : { content: text };
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
  const last = { ...chunk({ delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }), usage };
  return `${data([chunk({ delta: { role: 'assistant', ...delta } }), last])}data: [DONE]\n\n`;
}

const ROUTES = [
  [/\/v1\/messages(\?|$)/, anthropic],
  [/\/v1\/responses$/, responses],
  [/:streamGenerateContent/, (reply) => data([candidate(reply)])],
  [/\/v1\/chat\/completions$/, chat],
];

/** Every string in a request, so that a test can look for text without minding the API's shape or escapes. */
const stringsOf = (value) => (typeof value === 'object' ? Object.values(value ?? {}).flatMap(stringsOf) : [`${value}`]);

/**
 * A scripted model on loopback that speaks all four APIs. Each request of the agent takes the next step:
 * `{text}`, `{shell: 'command'}`, `{mio: 'tool', input}`, `{call: {name, input}}`, `{error: 'message'}`, or a function of
 * the request that returns one, perhaps later. With no step left it answers "Done.".
 */
export async function startModel(host) {
  const steps = [];
  /** The agent's requests as `{body, text}`. Those for titles and routing are left out. */
  const requests = [];
  let count = 0;

  async function nextReply(body) {
    if (!host.isAgentRequest(body)) return { text: 'A title' };
    const request = { body, text: stringsOf(body).join('\n') };
    requests.push(request);
    const next = steps.shift() ?? { text: 'Done.' };
    const step = typeof next === 'function' ? await next(request) : next;
    if (step.shell) return { call: host.shellCall(step.shell) };
    return step.mio ? { call: host.mioCall(step.mio, step.input ?? {}) } : step;
  }

  const server = createServer(async (request, response) => {
    const send = (status, type, body) => response.writeHead(status, { 'content-type': type }).end(body);
    const body = await text(request).catch(() => '');
    if (request.url.includes(':generateContent')) {
      const routing = JSON.stringify({ complexity_reasoning: 'simple', complexity_score: 1 });
      return send(200, 'application/json', JSON.stringify(candidate({ text: routing })));
    }
    const [, render] = ROUTES.find(([path]) => path.test(request.url)) ?? [];
    if (!render || !body) return send(404, 'application/json', '{}');
    const reply = await nextReply(JSON.parse(body)).catch((error) => ({ error: `The script failed: ${error}` }));
    if (!reply.error) return send(200, 'text/event-stream', render(reply, `${Date.now()}${++count}`));
    const error = { type: 'invalid_request_error', code: 400, status: 'INVALID_ARGUMENT', message: reply.error };
    send(400, 'application/json', JSON.stringify({ type: 'error', error }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    script: (...more) => steps.push(...more),
    /** All the text of the latest request, which holds the whole conversation. */
    heard: () => requests.at(-1)?.text ?? '',
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
