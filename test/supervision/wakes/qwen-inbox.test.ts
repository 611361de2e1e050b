import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { waiting } from '../../../core/agents/hosts/qwen/inbox.ts';
import { updateSession } from '../../../core/supervision/sessions/sessions.ts';
import { recordCall } from '../../../core/supervision/tracking/track.ts';
import { whatToExpect } from '../../../core/supervision/wakes/expectation.ts';
import { sandbox } from '../../support/sandbox.ts';

test('a Qwen Code session is promised a wake only while it has a waiter', () => {
  const { mio, project } = sandbox();
  recordCall(mio, 'qwen', { sessionId: 's', cwd: project, moment: { type: 'start' }, heard: true });
  expect(whatToExpect(mio, { sessionId: 's' })).toContain('cannot be woken');
  updateSession(mio.store, 's', { waiter_pid: process.pid });
  expect(whatToExpect(mio, { sessionId: 's' })).toContain('You will be woken');
});

describe.runIf(process.platform !== 'win32')("a Qwen Code session's inbox", () => {
  test.each([
    ['delivered', true],
    ['held', false],
    ['refused', false],
  ])('with the receipt "%s" has taken the wake: %s', async (status, isTaken) => {
    const box = sandbox();
    const path = join(box.home, 'qwen.sock');
    const frames = [];
    const server = createServer(async (socket) => {
      frames.push(
        ...(await text(socket))
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line)),
      );
      connect(frames[1].from).end(`${JSON.stringify({ origMsgId: frames[1].msgId, status })}\n`);
    });
    await once(server.listen(path), 'listening');
    box.onDispose(() => server.close());
    const env = { QWEN_CODE_MESSAGING_SOCKET: path, QWEN_CODE_MESSAGING_TOKEN: 'dummy' };
    expect(await waiting.send(env, { id: 'wake_1', sessionId: 's', text: 'Done.' })).toBe(isTaken);
    expect(frames).toMatchObject([{ token: 'dummy' }, { toSessionId: 's', message: { content: 'Done.' } }]);
  });
});
