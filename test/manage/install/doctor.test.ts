import { chmodSync, existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { launcherPath } from '../../../core/agents/adapter/launcher.ts';
import { findExecutable, savedExecutable } from '../../../core/agents/hosts/executables.ts';
import { decoded, word } from '../../../core/contract/message.ts';
import { noteHookRan } from '../../../core/manage/install/sightings.ts';
import { ROOT, sandbox } from '../../support/sandbox.ts';
import { install, read, settleIn, statusOf } from './host-files.ts';

const bareSandbox = () => sandbox({ env: { PATH: '/usr/bin:/bin' } });
const stateOf = async (box, host) => (await statusOf(box, host)).state;
const findingOf = async (box, id, input) =>
  (await box.invoke('hosts.doctor', input)).findings.find((one) => one.id === id);

describe('status', () => {
  test('goes from not found to seen working, and asks for approval until a hook really fires', async () => {
    const box = bareSandbox();
    expect(await stateOf(box, 'codex')).toBe('not-found');
    settleIn(box, 'codex');
    expect(await stateOf(box, 'codex')).toBe('available');
    await install(box, 'codex');
    await box.mcp({ env: { MIO_HOST: 'codex' } });
    await expect.poll(async () => (await statusOf(box, 'codex')).mcpSeenAt).not.toBeNull();
    expect(await stateOf(box, 'codex')).toBe('needs-approval');
    await box.run(['hook', 'codex'], {
      input: JSON.stringify({ hook_event_name: 'SessionStart', session_id: 's', cwd: box.project }),
      env: { MIO_HOOK_TIMEOUT_MS: '20000' },
    });
    expect(await stateOf(box, 'codex')).toBe('working');
    box.chooseToRead();
    await expect.poll(async () => (await box.invoke('observer.status')).running).toBe(true);

    box.write('.codex/hooks.json', '{}');
    expect(await statusOf(box, 'codex')).toMatchObject({
      state: 'needs-repair',
      detail: expect.stringContaining('lacks'),
    });
    await box.invoke('hosts.repair', { host: 'codex' });
    expect(await stateOf(box, 'codex')).toBe('needs-approval');
  });

  test("reads Hermes's consent, and notices a new profile", async () => {
    const box = bareSandbox();
    await install(box, 'hermes');
    expect(await stateOf(box, 'hermes')).toBe('needs-approval');
    const events = [...read(box, '.hermes/config.yaml').matchAll(/^ {2}(\w+_\w+):/gm)].map(([, event]) => event);
    const approvals = events.map((event) => ({ event, command: `${launcherPath(box.machine)} hook hermes` }));
    box.write('.hermes/shell-hooks-allowlist.json', JSON.stringify({ approvals }));
    expect(await stateOf(box, 'hermes')).toBe('configured');
    box.write('.hermes/profiles/new/config.yaml', '');
    expect(await stateOf(box, 'hermes')).toBe('needs-repair');
  });

  test.each([
    ['claude-code', '.claude/settings.json', '{"disableAllHooks": true}', 'switches Mio off'],
    ['claude-code', '.claude/settings.json', '{\n// mine\n}', 'comment or trailing comma at line 2'],
    ['gemini', '.gemini/settings.json', '\ufeff{}', 'byte order mark'],
    ['gemini', '.gemini/settings.json', '{"mcp": {"allowed": ["other"]}}', 'Add "mio" to that list'],
    ['gemini', '.gemini/settings.json', '{"mcp": {"excluded": ["mio"]}}', 'mcp.excluded'],
  ])('names a setting that keeps %s from using Mio', async (host, file, content, cause) => {
    const box = bareSandbox();
    box.write(file, content);
    expect((await install(box, host)).message).toContain(cause);
    expect(await statusOf(box, host)).toMatchObject({ state: 'needs-repair', detail: expect.stringContaining(cause) });
  });

  test("a host's command and PATH are saved for an app that starts with a bare PATH", async () => {
    const box = bareSandbox();
    const executable = box.write('tools/codex', '');
    chmodSync(executable, 0o755);
    const searchPath = `${join(box.home, 'tools')}:/node/bin`;
    findExecutable(box.mio, 'codex', { PATH: searchPath });
    expect(await statusOf(box, 'codex')).toMatchObject({ state: 'available', executable });
    expect(savedExecutable(box.mio, 'codex')).toEqual({ executable, searchPath });
    rmSync(executable);
    expect(await stateOf(box, 'codex')).toBe('not-found');
  });
});

describe('doctor', () => {
  test('shakes hands with the configured command, which does not count as the host working', async () => {
    const box = bareSandbox();
    await install(box, 'cursor');
    expect(await findingOf(box, 'cursor:handshake')).toMatchObject({
      level: 'ok',
      detail: expect.stringMatching(/\d+ tools?/),
    });
    expect(await stateOf(box, 'cursor')).toBe('configured');
  });

  test.each([
    [{ command: '/gone/mio' }, 'could not be started'],
    [{ command: '/bin/sh', args: ['-c', 'echo no module >&2; exit 3'] }, 'code 3. no module'],
    [{ command: '/bin/sh', args: ['-c', 'echo Welcome; cat'] }, 'not MCP: Welcome'],
  ])('says why %j fails, and repairs it', async (mio, cause) => {
    const box = bareSandbox();
    await install(box, 'cursor');
    box.write('.cursor/mcp.json', JSON.stringify({ mcpServers: { mio } }));
    const { stdout, code } = await box.run(['doctor', '--json']);
    const { ok, error, findings } = JSON.parse(stdout);
    expect({ code, ok, error }).toMatchObject({ code: 1, ok: false, error: { code: 'config_invalid' } });
    expect(findings.find(({ id }) => id === 'cursor:handshake').detail).toContain(cause);
    expect(findings.filter(({ level, fix }) => level !== 'ok' && !fix)).toEqual([]);
    expect(await box.run(['doctor', '--repair'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('up to date'),
    });
  });

  test('finds a deleted launcher', async () => {
    const box = bareSandbox();
    await install(box, 'pi');
    rmSync(launcherPath(box.machine));
    expect(await findingOf(box, 'launcher')).toMatchObject({ level: 'error', action: 'repair' });
    expect(await findingOf(box, 'launcher', { repair: true })).toMatchObject({ level: 'ok' });
  });

  test('reports a damaged database instead of failing on it', async () => {
    const box = bareSandbox();
    box.write('.mio-intelligence/mio.db', 'not a database'.repeat(100));
    expect(await findingOf(box, 'store')).toMatchObject({
      level: 'error',
      fix: expect.stringContaining('mio restore'),
    });
  });

  test('suggests write-back for a host that is in use while its hook stays silent', async () => {
    const box = bareSandbox();
    box.clock.offset = -Date.now();
    await install(box, 'codex');
    box.clock.offset = 0;
    expect(await findingOf(box, 'codex:hook')).toBeUndefined();
    for (const name of ['success', 'mcp', 'tool-error']) {
      const sample = readFileSync(join(ROOT, `test/fixtures/transcripts/codex/${name}.jsonl`));
      box.write(`.codex/sessions/2026/01/01/rollout-${name}.jsonl`, sample);
    }
    await box.invoke('observer.once');
    expect(await findingOf(box, 'codex:hook')).toMatchObject({ level: 'warning', action: 'write-back' });
    noteHookRan(box.mio, 'codex');
    expect(await findingOf(box, 'codex:hook')).toMatchObject({ level: 'ok' });
  });

  test("offers to clean up mio-agent-runtime's blocks, and does so only when asked", async () => {
    const box = bareSandbox();
    box.write('shop-api/AGENTS.md', 'Mine\n\n<!-- MIO_CONTEXT_BEGIN -->\n- old\n<!-- MIO_CONTEXT_END -->\n');
    expect(await findingOf(box, 'old-block')).toMatchObject({ action: 'clean-up' });
    expect(await findingOf(box, 'old-block', { cleanUp: true })).toBeUndefined();
    expect(read(box, 'shop-api/AGENTS.md')).toBe('Mine\n');
  });
});

describe('the runtime', () => {
  test('reports a config replaced from outside once, and does not write it back', async () => {
    const box = bareSandbox();
    const [file] = settleIn(box, 'codex');
    await box.invoke('hosts.install', { host: 'codex' });
    const warnings = () =>
      box.mio.store
        .all("SELECT text FROM events WHERE type = 'warning' AND source = 'host'")
        .map(({ text }) => ({ text: word(decoded(text)) }));
    const reported = () => box.mio.store.get('SELECT reported FROM host_installs').reported;
    box.write(file, 'model = "theirs"\n');
    await expect.poll(warnings).toEqual([{ text: `Codex needs repair. ${file} lacks Mio's MCP entry.` }]);
    expect(readFileSync(file, 'utf8')).toBe('model = "theirs"\n');

    await box.invoke('hosts.repair', { host: 'codex' });
    expect(reported()).toBeNull();
    rmSync(join(box.home, '.codex/hooks.json'));
    await expect.poll(reported).toContain('hooks.json lacks');
    expect(warnings()).toHaveLength(2);
  });

  test('writes the launcher again at its start', async () => {
    const box = bareSandbox();
    await install(box, 'pi');
    chmodSync(launcherPath(box.machine), 0o600);
    await box.invoke('runtime.info');
    expect(statSync(launcherPath(box.machine)).mode & 0o777).toBe(0o700);
  });

  test.each([
    ['before any install', async () => {}],
    [
      'after it was stopped on purpose',
      async (box) => (await box.json(['install', 'pi'])) && box.json(['runtime', 'stop']),
    ],
  ])('is not started by a sidecar %s', async (_, prepare) => {
    const box = bareSandbox();
    await prepare(box);
    const { client } = await box.mcp({ env: { MIO_HOST: 'pi' } });
    await expect.poll(async () => (await statusOf(box, 'pi')).mcpSeenAt).not.toBeNull();
    await client.close();
    // Starting one makes the folder and removes the marker.
    expect(existsSync(join(box.mioHome, 'run'))).toBe(existsSync(join(box.mioHome, 'run/stopped')));
    expect(await box.json(['runtime', 'status'])).toMatchObject({ running: false });
  });
});
