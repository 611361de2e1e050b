import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { asArgument } from '../../../core/agents/hosts/codex/wake.ts';
import { HOSTS } from '../../../core/agents/hosts/registry.ts';
import { HOST_NAMES } from '../../../core/contract/host-names.ts';
import { wakeIdsIn, wakeText } from '../../../core/supervision/wakes/wording.ts';
import { ROOT, sandbox } from '../../support/sandbox.ts';

const hookOf = (host) => HOSTS[host].loadHook();
const recorded = (host) =>
  JSON.parse(readFileSync(join(ROOT, 'test/fixtures/transcripts', host, 'hook-payloads.json'), 'utf8'));

const SUCCESS = { type: 'stop', ending: 'success' };
const ABORTED = { type: 'stop', ending: 'aborted' };
const START = { type: 'start', cause: 'startup' };

test.each([
  ['claude-code', 'SessionStart', START],
  ['claude-code', 'UserPromptSubmit', { type: 'prompt', prompt: 'hook test' }],
  ['claude-code', 'PreToolUse', { type: 'mio-call' }],
  ['claude-code', 'PostToolUseFailure', { failure: expect.stringContaining("cannot access 'nope'") }],
  ['claude-code', 'Notification', { type: 'waiting' }],
  ['claude-code', 'Stop', SUCCESS],
  ['claude-code', 'StopFailure', { ending: 'failure' }],
  ['claude-code', 'Interrupt', ABORTED],
  ['claude-code', 'SessionEnd', { type: 'end' }],
  ['codex', 'SessionStart', START],
  ['codex', 'UserPromptSubmit', { prompt: 'Check the build script.' }],
  ['codex', 'PostToolUse', { failure: expect.stringContaining('No such file') }],
  ['codex', 'PermissionRequest', { type: 'waiting' }],
  ['codex', 'Stop', SUCCESS],
  ['codex', 'Interrupt', ABORTED],
  ['gemini', 'SessionStart', START],
  ['gemini', 'BeforeAgent', { prompt: 'List the source files.' }],
  ['gemini', 'BeforeTool', { type: 'mio-call' }],
  ['gemini', 'Notification', { type: 'waiting' }],
  ['gemini', 'AfterAgent', SUCCESS],
  ['gemini', 'SessionEnd', { type: 'end' }],
])("%s's recorded %s", async (host, event, moment) => {
  const hook = await hookOf(host);
  const payload = recorded(host)[event];
  expect(hook.read(payload, {})).toMatchObject({ sessionId: payload.session_id, cwd: '/home/dev/shop-api', moment });
  expect(hook.events.map(({ name }) => name)).toContain(event);
});

const deferred = (toolName) => ({ tool_name: 'DeferExecuteTool', tool_input: { toolName } });
const cursorShell = (result) => ({ tool_name: 'Shell', tool_output: JSON.stringify(result) });

test.each([
  ['hermes', 'on_session_end', { extra: { interrupted: true } }, ABORTED],
  ['hermes', 'on_session_finalize', {}, { type: 'end' }],
  ['workbuddy', 'PreToolUse', deferred('mcp__mio__monitor_start'), { type: 'mio-call' }],
  ['workbuddy', 'PreToolUse', deferred('mcp__other__search'), undefined],
  ['workbuddy', 'Stop', {}, { type: 'stopping' }],
  ['workbuddy', 'FinalStop', { final_stop_reason: 'failed' }, { type: 'stop', ending: 'failure', isFinal: true }],
  ['workbuddy', 'FinalStop', { final_stop_reason: 'cancelled' }, { ...ABORTED, isFinal: true }],
  ['cursor', 'postToolUse', cursorShell({ exitCode: 1, stderr: 'boom' }), { type: 'tool', failure: 'boom' }],
  ['cursor', 'postToolUse', cursorShell({ exitCode: 0, stdout: '0 errors' }), { type: 'tool' }],
  ['cursor', 'postToolUseFailure', { tool_name: 'Shell', is_interrupt: true }, undefined],
])("%s's documented %s with %j", async (host, event, fields, moment) => {
  const hook = await hookOf(host);
  expect(hook.read({ session_id: 's', hook_event_name: event, ...fields }, {})?.moment).toEqual(moment);
  const { matcher = '.*' } = hook.events.find(({ name }) => name === event);
  expect(fields.tool_name ?? '').toMatch(new RegExp(`^(${matcher})$`));
});

describe('a failed command', () => {
  const failureIn = async (host, payload) =>
    (await hookOf(host)).read({ session_id: 's', ...payload }, {}).moment.failure;
  const gemini = (llmContent) => ({
    hook_event_name: 'AfterTool',
    tool_name: 'run_shell_command',
    tool_response: { llmContent },
  });
  const after = (tool_response) => ({ hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_response });

  test('is told from one that worked', async () => {
    expect(await failureIn('gemini', gemini('<untrusted_context>\nOutput: boom\nExit Code: 2\n'))).toBe('boom\n');
    expect(await failureIn('gemini', gemini('Output: 0 errors'))).toBeUndefined();
    expect(await failureIn('workbuddy', after({ type: 'text', text: 'boom\nExit Code: 1' }))).toContain('boom');
    expect(await failureIn('workbuddy', after({ exitCode: 1, is_error: true, error: 'boom' }))).toBe('boom');
    expect(await failureIn('workbuddy', after('fine\nExit Code: 0'))).toBeUndefined();
    expect(await failureIn('codex', after('cart.js\n'))).toBeUndefined();
    expect(await failureIn('cursor', { hook_event_name: 'postToolUseFailure', error_message: 'boom' })).toBe('boom');
    expect(await failureIn('pi', { event: 'tool', tool: 'bash', error: 'boom' })).toBe('boom');
  });
});

test("Claude Code's hook ignores Cursor, which runs it too", async () => {
  const payload = { ...recorded('claude-code').SessionStart, cursor_version: '2.4' };
  expect((await hookOf('claude-code')).read(payload, {})).toBeUndefined();
});

const terminal = (tool_response) => ({ tool_name: 'run_in_terminal', tool_input: { command: 'make' }, tool_response });
const bash = (text) => ({
  tool_name: 'Bash',
  tool_input: { command: 'make' },
  tool_result: { text_result_for_llm: text },
});
const QWEN_FAILURE = 'Command: make\nDirectory: (root)\nOutput: boom\nError: (none)\nExit Code: 1\nSignal: (none)';
const SUBAGENT = { session_id: 'child', agent_id: 'child', parent_agent_id: 's' };

test.each([
  ['copilot', 'PostToolUse', bash('boom\n<shellId: 0 completed with exit code 1>'), { moment: { failure: 'boom' } }],
  ['copilot', 'PostToolUse', { ...bash('ok'), ...SUBAGENT }, { sessionId: 's', subagent: true }],
  ['copilot', 'Stop', SUBAGENT, undefined],
  [
    'copilot',
    'Notification',
    { session_id: undefined, sessionId: 's', notification_type: 'permission_prompt' },
    { sessionId: 's', moment: { type: 'waiting' } },
  ],
  ['copilot', 'ErrorOccurred', { error_context: 'model_call', recoverable: true }, undefined],
  ['qwen', 'UserPromptSubmit', { prompt: '' }, undefined],
  [
    'qwen',
    'PostToolUseFailure',
    { tool_name: 'run_shell_command', error: QWEN_FAILURE },
    { moment: { failure: 'boom' } },
  ],
  [
    'vscode',
    'PostToolUse',
    terminal('boom\n\nCommand exited with code 2'),
    { moment: { command: 'make', failure: 'boom' } },
  ],
  ['vscode', 'PostToolUse', terminal('fine'), { moment: { failure: undefined } }],
  [
    'vscode',
    'PostToolUse',
    {
      tool_name: 'multi_replace_string_in_file',
      tool_input: { replacements: [{ filePath: '/a' }, { filePath: '/b' }] },
    },
    { moment: { edited: ['/a', '/b'] } },
  ],
])('%s: %s with %j', async (host, event, more, expected) => {
  const call = (await hookOf(host)).read(
    { hook_event_name: event, session_id: 's', ...more },
    { COPILOT_PROJECT_DIR: '/' },
  );
  expect({ call }).toMatchObject({ call: expected });
});

test("Cursor's Windows roots become paths", async () => {
  const payload = { hook_event_name: 'sessionStart', conversation_id: 'c', workspace_roots: ['/c:/code/shop'] };
  expect((await hookOf('cursor')).read(payload, {}).cwd).toBe('c:/code/shop');
});

test.each(HOST_NAMES)('no payload makes the reader of %s throw', async (host) => {
  const hook = await hookOf(host);
  const name = fc.constantFrom('tool', 'prompt', 'stop', ...hook.events.map((event) => event.name));
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 1 }));
  const fields =
    'cwd prompt tool tool_name tool_input tool_response input error extra workspace_roots notification_type';
  const payloads = fc.record({
    session_id: fc.constant('s'),
    hook_event_name: name,
    event: name,
    ...Object.fromEntries(fields.split(' ').map((field) => [field, odd])),
  });
  fc.assert(fc.property(payloads, (payload) => [undefined, 's'].includes(hook.read(payload, {})?.sessionId)));
});

test('a wake for Codex on Windows is one line without quotes, and keeps its id', () => {
  const text = wakeText(`Job "a" & calc\n${'x'.repeat(9000)}`, 'wake_0123456789ab');
  const argument = asArgument(text, 'win32');
  expect(argument).not.toMatch(/["\n]/);
  expect(argument.length).toBeLessThan(4000);
  expect(wakeIdsIn(argument)).toEqual(['wake_0123456789ab']);
  expect(asArgument(text, 'linux')).toBe(text);
});

const STREAMED = 'claude -p --input-format stream-json --output-format stream-json';

test.each([
  ['cli', 'claude', false, 'terminal'],
  ['cli', 'claude -p hi', true, undefined],
  ['claude-desktop', STREAMED, false, 'stream'],
  ['claude-vscode', 'claude --input-format=stream-json', false, 'stream'],
  ['claude-vscode', 'claude', true, 'terminal'],
  ['claude-vscode', 'claude', false, undefined],
  ['claude-desktop', 'claude --print hi', true, undefined],
  ['claude-desktop', '', false, undefined],
  ['claude-code-github-action', STREAMED, false, undefined],
  ['sdk-ts', STREAMED, false, undefined],
  [undefined, 'claude', true, undefined],
])(
  'Claude Code entered by %s as "%s", with a terminal: %s, is prompted from: %s',
  async (entry, line, hasTerminal, is) => {
    const { waiting } = await hookOf('claude-code');
    expect(waiting.promptSource({ CLAUDE_CODE_ENTRYPOINT: entry }, { words: line.split(' '), hasTerminal })).toBe(is);
  },
);

test("Hermes's own database tells a session's folder, and whose sub-agent it is", async () => {
  const box = sandbox();
  box.env.HERMES_HOME = join(box.home, '.hermes');
  const db = new Database(box.write('.hermes/state.db', ''));
  db.exec(`CREATE TABLE sessions (id, cwd, model_config);
    INSERT INTO sessions VALUES ('main', '/code/shop', NULL), ('child', NULL, '{"_delegate_from": "main"}')`);
  db.close();
  const hook = await hookOf('hermes');
  const read = (session_id, env = {}, extra = {}) =>
    hook.read({ session_id, hook_event_name: 'pre_llm_call', cwd: '/opt/hermes', extra }, { ...box.env, ...env });
  expect(read('main', { TERMINAL_CWD: '/other' })).toMatchObject({ cwd: '/code/shop', subagent: false });
  expect(read('new', { TERMINAL_CWD: '/other' }).cwd).toBe('/other');
  expect(read('new', { TERMINAL_CWD: '.' }).cwd).toBe('/opt/hermes');
  expect(read('child')).toMatchObject({ sessionId: 'main', subagent: true });
  expect(read('new', {}, { platform: 'subagent' }).subagent).toBe(true);
});
