import { once } from 'node:events';
import { existsSync, readFileSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HOST_NAMES } from '../../../core/contract/host-names.ts';
import { lastSeen } from '../../../core/manage/install/sightings.ts';
import { agent, learnFix, PATIENT } from '../../supervision/wakes/agents.ts';
import { MIO, sandbox } from '../../support/sandbox.ts';

const DECISION = { content: 'Payment callbacks are deduplicated by their idempotency key.', kind: 'decision' };
const SILENT = { code: 0, stdout: '', stderr: '' };

const hook = (box, host, payload, env = PATIENT) =>
  box.run(['hook', host], { input: JSON.stringify({ session_id: 's', cwd: box.project, ...payload }), env });
const START = { hook_event_name: 'SessionStart', source: 'startup' };

test('every host gets the opening context in its own format, once', async () => {
  const box = sandbox();
  await box.invoke('memory.record', DECISION);
  const context = expect.stringMatching(/^<mio-context>.*idempotency key.*<\/mio-context>$/s);
  const specific = (hookEventName) => ({ hookSpecificOutput: { hookEventName, additionalContext: context } });
  const cases = {
    'claude-code': [START, specific('SessionStart')],
    codex: [START, specific('SessionStart')],
    gemini: [START, specific('SessionStart')],
    opencode: [{ event: 'prompt', prompt: 'hi' }, { context }],
    kilo: [{ event: 'prompt', prompt: 'hi' }, { context }],
    kimi: [{ hook_event_name: 'UserPromptSubmit', prompt: [{ type: 'text', text: 'hi' }] }, { message: context }],
    cline: [
      { hookName: 'tool_result', taskId: 'cline', workspaceRoots: [box.project] },
      { contextModification: context },
    ],
    pi: [{ event: 'prompt', prompt: 'hi' }, { context }],
    workbuddy: [{ hook_event_name: 'UserPromptSubmit', prompt: 'hi' }, specific('UserPromptSubmit')],
    hermes: [{ hook_event_name: 'pre_llm_call', extra: { user_message: 'hi' } }, { context }],
    copilot: [START, { additionalContext: context }, { COPILOT_PROJECT_DIR: box.project }],
    qwen: [START, specific('SessionStart')],
    vscode: [START, specific('SessionStart')],
    cursor: [{ hook_event_name: 'sessionStart', workspace_roots: [box.project] }, { additional_context: context }],
  };
  for (const host of HOST_NAMES) {
    const [payload, answer, env] = cases[host];
    const send = async () => (await hook(box, host, { ...payload, session_id: host }, { ...PATIENT, ...env })).stdout;
    expect(JSON.parse(await send())).toEqual(answer);
    expect(await send()).not.toContain('idempotency');
    expect(lastSeen(box.mio.store, host, 'hook')).not.toBeNull();
  }
});

test("VS Code runs three hosts' hooks, and only its own answers, records or waits", async () => {
  const box = sandbox();
  await box.invoke('memory.record', DECISION);
  const transcript = join(box.home, 'workspaceStorage/5f1c/GitHub.copilot-chat/transcripts/s.jsonl');
  const start = { ...START, session_id: 's', cwd: box.project, timestamp: new Date(), transcript_path: transcript };
  // As if it had been started from the shells of both, under a program that passes for an interactive Claude Code.
  const env = { ...PATIENT, COPILOT_CLI: '1', CLAUDE_CODE_ENTRYPOINT: 'cli', CLAUDE_PID: `${process.pid}` };
  const run = (words, payload) => box.run(['hook', ...words], { input: JSON.stringify(payload), env });
  const foreign = [['claude-code'], ['claude-code', '--wait'], ['copilot']].flatMap((words) => [
    run(words, start),
    run(words, { ...start, transcript_path: undefined }),
  ]);
  for (const result of await Promise.all(foreign)) expect(result).toEqual(SILENT);
  expect((await run(['vscode'], start)).stdout).toContain('idempotency key');
  expect(box.mio.store.all('SELECT host FROM agent_sessions')).toEqual([{ host: 'vscode' }]);
  expect(box.mio.store.all('SELECT host FROM host_sightings')).toEqual([{ host: 'vscode' }]);
});

test('a prompt, a failed command and a touched file each bring what belongs to them', async () => {
  const box = sandbox();
  await box.invoke('memory.record', { ...DECISION, kind: 'note' });
  await box.invoke('memory.record', { content: 'Never edit a released migration.', paths: ['db/**'] });
  const error = "Error: Cannot find module 'left-pad'";
  const session = agent(box, 'claude-code', 'a');
  session.start();
  learnFix(box, error, 'npm install left-pad');
  expect(session.prompt('ok go on')).toBe('');
  expect(session.prompt('How are payment callbacks deduplicated?')).toContain('idempotency key');
  expect(session.edit(join(box.project, 'db/001.sql'))).toContain('released migration');
  const failed = session.send('PostToolUseFailure', { tool_name: 'Bash', error: `Exit code 1\n${error}` });
  expect(failed.hookSpecificOutput.additionalContext).toContain('npm install left-pad');
});

describe('it fails open', () => {
  test.each(['', 'not json', '{"session_id":', '[1]', 'null', '{"session_id":7,"hook_event_name":"Stop"}'])(
    'on the input %j',
    async (input) => {
      expect(await sandbox().run(['hook', 'claude-code'], { input })).toEqual(SILENT);
    },
  );

  test('for a host that it does not know', async () => {
    expect(await hook(sandbox(), 'emacs', START)).toMatchObject({ code: 0, stdout: '' });
  });

  test('with a damaged database, or a home that cannot be made', async () => {
    const box = sandbox();
    const database = box.write(join(box.mioHome, 'mio.db'), 'not a database'.repeat(100));
    expect(await hook(box, 'gemini', START)).toEqual(SILENT);
    expect(await hook(box, 'gemini', START, { MIO_HOME: join(database, 'below') })).toEqual(SILENT);
    const prompt = await hook(box, 'cursor', { hook_event_name: 'beforeSubmitPrompt' });
    expect(JSON.parse(prompt.stdout)).toEqual({ continue: true });
    expect(
      await box.run(['hook', 'claude-code', '--wait'], { input: JSON.stringify({ ...START, session_id: 's' }) }),
    ).toEqual(SILENT);
  });

  test('while another process holds the write lock, and makes up for it at the next prompt', async () => {
    const box = sandbox();
    await box.invoke('memory.record', DECISION);
    box.mio.store.db.exec('BEGIN IMMEDIATE');
    expect(await hook(box, 'codex', START, {})).toEqual(SILENT);
    box.mio.store.db.exec('ROLLBACK');
    expect((await hook(box, 'codex', { hook_event_name: 'UserPromptSubmit', prompt: 'hi' })).stdout).toContain(
      'idempotency',
    );
  });

  test('when the host never closes stdin', async () => {
    const box = sandbox();
    await box.invoke('memory.record', DECISION);
    expect(await once(box.start(['hook', 'codex']), 'exit')).toEqual([0, null]);
    const child = box.start(['hook', 'codex'], { env: PATIENT });
    child.stdin.write(`\uFEFF${JSON.stringify({ ...START, session_id: 's', cwd: box.project })}\r\n`);
    expect(`${await once(child.stdout, 'data')}`).toContain('idempotency');
  });
});

test('while paused it injects and records nothing', async () => {
  const box = sandbox();
  await box.invoke('memory.record', DECISION);
  await box.invoke('settings.update', { paused: true });
  expect(await hook(box, 'claude-code', START)).toEqual(SILENT);
  expect(box.mio.store.all('SELECT * FROM agent_sessions')).toEqual([]);
});

test('a turn that ends during a pause leaves its session idle', async () => {
  const box = sandbox();
  const [finishing, starting] = ['a', 'b'].map((id) => agent(box, 'claude-code', id));
  finishing.prompt();
  starting.start();
  await box.invoke('settings.update', { paused: true });
  box.clock.offset += 120_000;
  finishing.stop();
  starting.prompt();
  const states = box.mio.store.all('SELECT state FROM agent_sessions ORDER BY session_id');
  expect(states).toEqual([{ state: 'idle' }, { state: 'working' }]);
  expect(box.mio.store.all('SELECT * FROM events')).toEqual([]);
});

test('it folds a long log into the database, which the next hook would otherwise have to read', async () => {
  const box = sandbox();
  const log = join(box.mioHome, 'mio.db-wal');
  const stop = () => hook(box, 'codex', { hook_event_name: 'Stop', session_id: 's' }, PATIENT);
  await stop();
  expect(existsSync(log)).toBe(true);
  truncateSync(log, 2 ** 21);
  await stop();
  expect(existsSync(log)).toBe(false);
  expect(lastSeen(box.mio.store, 'codex', 'hook')).not.toBeNull();
});

test('its bundle holds neither zod nor commander', () => {
  expect(readFileSync(join(dirname(MIO), 'hook.cjs'), 'utf8').match(/ZodError|CommanderError/)?.[0]).toBeUndefined();
});
