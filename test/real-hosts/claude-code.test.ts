import { once } from 'node:events';
import { expect, test } from 'vitest';
import { installed, until } from './rig/installed.ts';

const STREAMED = ['-p', '--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json'];
const said = (content) => `${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`;
const entered = (entry) => (entry ? { CLAUDE_CODE_ENTRYPOINT: entry } : {});
const ENTRY_POINTS = [
  undefined,
  'cli',
  'claude-desktop',
  'claude-vscode',
  'claude-code-github-action',
  'sdk-ts',
  'remote',
];

test('a headless run ends, whichever entry point it inherits', async () => {
  const { run, prompt, box } = await installed('claude-code');
  const answered = { code: 0, stdout: expect.stringContaining('Done.') };
  for (const variables of ENTRY_POINTS.map(entered)) {
    expect(await prompt('What does --input-format do', { variables })).toMatchObject(answered);
  }
  expect(box.mio.store.all('SELECT DISTINCT headless FROM agent_sessions')).toEqual([{ headless: 1 }]);
  expect(await run([], 'A piped prompt', entered('claude-desktop'))).toMatchObject(answered);
  expect(await run(STREAMED, said('One streamed prompt'), entered('claude-desktop'))).toMatchObject(answered);
});

test.each(['claude-desktop', 'claude-vscode'])(
  'a session held open by %s is woken, and ends with its input',
  async (entry) => {
    const { start, box, model } = await installed('claude-code');
    const session = start(STREAMED, entered(entry));
    session.stdout.resume();
    session.stdin.write(said('Hello'));
    await until(() => model.requests.length).toBe(1);
    await until(() => box.mio.store.get('SELECT state FROM agent_sessions WHERE waiter_pid')).toEqual({
      state: 'idle',
    });
    expect(await box.json(['wake', 'test', 'claude-code'])).toMatchObject({ confirmed: true });
    const exited = once(session, 'exit');
    await until(() => box.mio.store.get('SELECT state FROM agent_sessions')).toEqual({ state: 'idle' });
    session.stdin.end();
    expect(await exited).toEqual([0, null]);
  },
);

test("a terminal session that inherits an editor's entry point is woken", async () => {
  const { interactive, box, env } = await installed('claude-code');
  Object.assign(env, entered('claude-vscode'));
  await (await interactive()).submit('Hello');
  await until(() => box.mio.store.get('SELECT state FROM agent_sessions WHERE waiter_pid')).toEqual({ state: 'idle' });
  expect(await box.json(['wake', 'test', 'claude-code'])).toMatchObject({ confirmed: true });
});
