import { describe, expect, test } from 'vitest';
import { agentOfShell } from '../../../core/agents/hosts/identify.ts';
import { toolCaller } from '../../../core/doors/mcp/caller.ts';
import { processReader, programsAbove } from '../../../core/supervision/processes/host-process.ts';
import { callingSession } from '../../../core/supervision/sessions/calling.ts';
import { updateSession } from '../../../core/supervision/sessions/sessions.ts';
import { agent, idleAgent } from '../../supervision/wakes/agents.ts';
import { sandbox } from '../../support/sandbox.ts';

const callerIn = (box, env, client, call = {}) =>
  toolCaller({ ...box.mio, machine: { ...box.machine, env } }, client, call);

describe('the caller of a tool', () => {
  test.each([
    ['codex-mcp-client', {}, { _meta: { threadId: 't' } }, { host: 'codex', sessionId: 't' }],
    ['codex', {}, { _meta: { threadId: 'sub', 'x-codex-turn-metadata': { session_id: 't' } } }, { sessionId: 't' }],
    ['opencode', {}, { _meta: { 'ai.opencode/sessionID': 'ses' } }, { host: 'opencode', sessionId: 'ses' }],
    ['claude-code', { CLAUDE_CODE_SESSION_ID: 'c' }, {}, { host: 'claude-code', sessionId: 'c' }],
    ['gemini-cli-mcp-client', { CLAUDE_CODE_SESSION_ID: 'outer' }, {}, { host: 'gemini', sessionId: undefined }],
    ['anything', { MIO_HOST: 'claude' }, {}, { host: 'claude-code' }],
    ['anything', { MIO_CONTEXT: '{"agentId":"my-bot","sessionId":"old"}' }, {}, { host: 'my-bot', sessionId: 'old' }],
    ['anything', { MIO_CONTEXT: 'not json' }, {}, { host: 'anything' }],
  ])('as %s with %j', (client, env, call, expected) => {
    expect(callerIn(sandbox(), env, client, call).caller).toMatchObject(expected);
  });

  test("is named by a plugin's argument, which the tool does not see", () => {
    const { caller, input } = callerIn(sandbox(), {}, 'pi', { arguments: { id: 'x', hostSession: 'p' } });
    expect([caller.sessionId, input]).toEqual(['p', { id: 'x' }]);
  });

  test('is the new session after /clear', () => {
    const box = sandbox();
    idleAgent(box, 'claude-code', 'before').end();
    const after = agent(box, 'claude-code', 'after');
    after.start('clear');
    after.prompt();
    expect(callerIn(box, { CLAUDE_CODE_SESSION_ID: 'before' }, 'claude-code').caller.sessionId).toBe('after');
  });

  test("works in its session's folder, wherever the sidecar was started", () => {
    const box = sandbox();
    const folderOf = (env, meta) => callerIn(box, env, 'codex', { _meta: { threadId: 'unknown', ...meta } }).caller.cwd;
    idleAgent(box, 'codex', 'hooked');
    expect(folderOf({}, { threadId: 'hooked' })).toBe(box.project);
    expect(folderOf({}, { 'x-codex-turn-metadata': { workspaces: { [box.project]: {} } } })).toBe(box.project);
    expect(folderOf({ MIO_CONTEXT: JSON.stringify({ workspace: box.project }) })).toBe(box.project);
    expect(folderOf({ MIO_CONTEXT: JSON.stringify({ workspace: `${box.project}-deleted` }) })).toBe(process.cwd());
  });
});

describe('of two Gemini sessions in one folder', () => {
  function setUp(pids) {
    const box = sandbox();
    const sessions = ['a', 'b'].map((id) => agent(box, 'gemini', id));
    for (const session of sessions) session.prompt();
    const caller = (...programs) => {
      for (const [index, host_pid] of pids.entries()) updateSession(box.mio.store, 'ab'[index], { host_pid });
      return callingSession(box.mio, { host: 'gemini', programs, cwd: box.project });
    };
    return { sessions, caller };
  }

  test('the caller is the one in the same process', () => {
    const { caller } = setUp([process.pid, process.ppid]);
    expect([caller(process.pid), caller(process.ppid), caller(1)]).toEqual(['a', 'b', undefined]);
  });

  test('where processes are unknown, it is the one whose hook announced the call, and never a guess', () => {
    const { sessions, caller } = setUp([null, null]);
    expect(caller()).toBeUndefined();
    sessions[0].send('BeforeTool', { tool_name: 'mcp_mio_monitor_start' });
    expect(caller()).toBe('a');
  });
});

test.each([
  [{}, { host: undefined, sessionId: undefined }],
  [
    { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 'c' },
    { host: 'claude-code', sessionId: 'c' },
  ],
  [{ CODEX_THREAD_ID: 't' }, { host: 'codex', sessionId: 't' }],
  [
    { CODEX_THREAD_ID: 'sub', CODEX_SESSION_ID: 't' },
    { host: 'codex', sessionId: 't' },
  ],
  [{ PI_SESSION_ID: 'p' }, { host: 'pi', sessionId: 'p' }],
  [{ GEMINI_CLI: '1' }, { host: 'gemini', sessionId: undefined }],
  [
    { CLAUDECODE: '1', CODEX_THREAD_ID: 't', MIO_HOST: 'codex' },
    { host: 'codex', sessionId: 't' },
  ],
])('the agent of a shell with %j', (env, expected) => {
  expect(agentOfShell(env)).toEqual(expected);
});

describe("a hook's host", () => {
  test('is found above shells and launchers', () => {
    const commands = [
      '/sbin/init',
      '-zsh',
      'node /opt/gemini.js',
      '/bin/bash -c mio hook gemini || true',
      'node /a b/mio.cjs hook',
    ];
    const read = (pid) => ({ parent: pid - 1, command: commands[pid - 1] });
    expect([...programsAbove(read, 5)]).toEqual([3]);
  });

  test.runIf(process.platform !== 'win32').each([process.platform, 'darwin'])(
    'is read from the system on %s',
    (platform) => {
      return expect.poll(() => processReader(platform)(process.pid)?.parent).toBe(process.ppid);
    },
  );
});
