import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, test, vi } from 'vitest';
import { pluginPrelude } from '../../../core/agents/hooks/plugin-source.ts';
import { hook as protocol } from '../../../core/agents/hosts/claude-code/hook.ts';
import { openMio } from '../../../core/base/store/mio.ts';
import { answerHook, readPayload } from '../../../core/doors/hook/call.ts';
import { leaseFor } from '../../../core/supervision/events/receipts.ts';
import { reviewWakes } from '../../../core/supervision/wakes/evidence.ts';
import { recordLateCalls } from '../../../core/supervision/wakes/late-calls.ts';
import { sandbox } from '../../support/sandbox.ts';
import { agent, answerOf, idleAgent, job, PATIENT } from './agents.ts';

const host = 'claude-code';
const NEWS = 'exited with code 3';
const TOOL = { hook_event_name: 'PostToolUse', tool_name: 'Edit', tool_input: { file_path: 'a.ts' } };

/** A session whose job has ended, and which has yet to hear of it. */
function withNews() {
  const box = sandbox();
  const session = idleAgent(box, host, 'a');
  job(box, session).exit(3);
  const payloadOf = (fields) => ({ session_id: 'a', cwd: box.project, ...fields });
  const status = () => box.mio.store.get('SELECT status FROM inbox').status;
  return { box, session, payloadOf, status };
}

describe('a wake that was heard is not told again', () => {
  function expectConfirmed(box, session) {
    box.clock.offset += 61_000;
    recordLateCalls(box.mio);
    reviewWakes(box.mio);
    expect(session.prompt()).toBe('');
    expect(box.mio.store.all('SELECT status FROM wakes')).toEqual([{ status: 'confirmed' }]);
  }

  test.each([0, 1, 2])("when its prompt hook's time runs out after %i steps", (steps) => {
    const { box, session, payloadOf } = withNews();
    const payload = payloadOf({ hook_event_name: 'UserPromptSubmit', prompt: session.wakeAfter(2) });
    let step = 0;
    const uptime = vi.spyOn(process, 'uptime').mockImplementation(() => step++);
    answerOf(box, { host, protocol, payload, deadline: steps });
    uptime.mockRestore();
    expectConfirmed(box, session);
  });

  test('when Mio was paused just after sending it', async () => {
    const { box, session } = withNews();
    const text = session.wakeAfter(2);
    await box.invoke('settings.update', { paused: true });
    session.prompt(text);
    await box.invoke('settings.update', { paused: false });
    expectConfirmed(box, session);
  });
});

describe('news that a hook took and did not print', () => {
  const KILLED_AT_PRINTING = "process.stdout.write = () => process.kill(process.pid, 'SIGKILL');";

  test('wakes the session, once, when the hook was killed', async () => {
    const { box, session, payloadOf, status } = withNews();
    const env = { ...PATIENT, NODE_OPTIONS: `--import=${pathToFileURL(box.write('kill.mjs', KILLED_AT_PRINTING))}` };
    const { stdout } = await box.run(['hook', host], { input: JSON.stringify(payloadOf(TOOL)), env });
    expect([stdout, status()]).toEqual(['', 'delivered']);
    session.stop();
    expect(session.turnAfter(2)).toContain(NEWS);
    expect(session.prompt()).toBe('');
  });

  test('comes with the next hook when the host had stopped listening', async () => {
    const { box, session, payloadOf } = withNews();
    const child = box.start(['hook', host], { env: PATIENT });
    await once(child.stdout.destroy(), 'close');
    child.stdin.end(JSON.stringify(payloadOf(TOOL)));
    expect(await once(child, 'exit')).toEqual([0, null]);
    expect([session.edit('a.ts'), session.edit('a.ts')]).toEqual([expect.stringContaining(NEWS), '']);
  });

  test('is left to a hook that is still printing, for a minute', async () => {
    const { box, session, payloadOf } = withNews();
    const heard = [];
    await answerHook(box.mio, { host, payload: payloadOf(TOOL), deadline: Infinity }, async () => {
      heard.push(session.edit('a.ts'));
      box.clock.offset += 61_000;
      heard.push(session.edit('a.ts'));
      return true;
    });
    expect(heard).toEqual(['', expect.stringContaining(NEWS)]);
  });

  test("goes to the project's next session when it was an ended one's", async () => {
    const { box, session, payloadOf, status } = withNews();
    session.end();
    const payload = payloadOf({ session_id: 'b', hook_event_name: 'SessionStart' });
    await answerHook(box.mio, { host, payload, deadline: Infinity }, async () => false);
    expect(status()).toBe('delivered');
    expect(agent(box, 'codex', 'c').start()).toContain(NEWS);
  });
});

test('a hook that stalls past its time still reads the call that is waiting', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const input = new PassThrough().end('{"event":"stop"}');
  const payload = readPayload(input, 1000);
  vi.advanceTimersByTime(1000).useRealTimers();
  expect(await payload).toEqual({ event: 'stop' });
});

test("a plugin that gives up on a hook makes the hook's printing fail", async () => {
  const box = sandbox();
  // It prints until that fails, and the plugin's process ends only after it.
  const slow = box.write('slow.cjs', "setInterval(() => process.stdout.write(' '), 10);");
  const prelude = pluginPrelude('pi', { command: [process.execPath, slow], env: {} });
  const source = `${prelude.replace(/PATIENCE_MS = .*/, 'PATIENCE_MS = 1;')}console.log([await tell({})]);`;
  const { stdout } = await promisify(execFile)(process.execPath, [box.write('plugin.mjs', source)], { env: box.env });
  expect(stdout.trim()).toBe("[ '' ]");
});

test('a busy database at the end of its lease does not fail a wait', () => {
  const box = sandbox();
  const session = idleAgent(box, host, 'a');
  const build = job(box, session);
  const { store } = box.mio;
  const lease = leaseFor(box.mio, build.id, 'session:a');
  lease.renew();
  const other = openMio(box.machine, 'hook');
  store.db.pragma('busy_timeout = 1');
  other.store.write([], () => lease.end());
  other.close();
  expect(store.all('SELECT reader FROM waits')).toEqual([{ reader: 'session:a' }]);
});
