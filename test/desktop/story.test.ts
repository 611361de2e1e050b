import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { parse as parseToml } from 'smol-toml';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connectToRuntime } from '../../core/base/socket/connection.ts';
import { until } from '../faults/support.ts';
import { writeSession } from '../manage/data/history.ts';
import { appCommand, canRunDesktop, launchApp } from '../support/desktop.ts';
import { createSandbox, isAlive, ROOT, sandbox } from '../support/sandbox.ts';

const canRun = canRunDesktop('The desktop app');

async function runtimePid(box) {
  const connection = await connectToRuntime(box.machine);
  connection?.close();
  return connection?.pid ?? null;
}

async function closeWindow(page) {
  // The page may be gone before it has acknowledged the keys.
  await Promise.all([page.waitForEvent('close'), page.keyboard.press('Control+w').catch(() => {})]);
}

const titles = ({ notifications }) => notifications.all().map(({ title }) => title);

/** In the tray with no window, as after logging in. */
async function inTray(box) {
  await box.invoke('settings.update', { onboarded: true });
  const desktop = await launchApp(box, { args: ['--hidden'] });
  await until('the tray', async () => (await desktop.tray.labels()).includes('Pause observing'), 50);
  return desktop;
}

/** Prints each line that is appended to a file, and exits 3 at "crash". */
function scriptedJob(box) {
  const feed = box.write('feed.txt', '');
  const script = `let seen = 0; setInterval(() => { const text = require('fs').readFileSync(process.argv[1], 'utf8');
    process.stdout.write(text.slice(seen)); seen = text.length; if (text.includes('crash')) process.exit(3); }, 50);`;
  return {
    argv: [process.execPath, '-e', script, feed],
    say: (line) => appendFileSync(feed, `${line}\n`),
  };
}

// Those that need an idle tray or no window come first, and the last one quits.
describe.runIf(canRun)('the app in the tray', () => {
  let box: ReturnType<typeof createSandbox>;
  let desktop: Awaited<ReturnType<typeof inTray>>;

  beforeAll(async () => {
    box = createSandbox();
    desktop = await inTray(box);
  });
  afterAll(() => box.dispose());

  test('starts the runtime, restarts it when it dies, and respects a stop', async () => {
    const { tray } = desktop;
    const first = await runtimePid(box);
    process.kill(first, 'SIGKILL');
    await expect.poll(async () => ((await runtimePid(box)) ?? first) !== first).toBe(true);
    await expect.poll(tray.labels).toContain('Nothing running');

    await box.json(['runtime', 'stop']);
    await expect.poll(tray.labels).toContain('Runtime stopped');
    expect(await runtimePid(box)).toBeNull();
    await tray.click(/Start runtime/);
    await expect.poll(tray.labels).toContain('Nothing running');
  });

  test('restarts and stops a job from the tray', async () => {
    const { tray } = desktop;
    const { id, pid } = await box.json(['run', '--background', '--name', 'web', '--', ...scriptedJob(box).argv]);
    const job = () => box.invoke('jobs.get', { id });
    await expect.poll(tray.labels).toContain('web > Restart');
    await tray.click(/web > Restart/);
    await expect.poll(async () => ((await job()).pid ?? pid) !== pid).toBe(true);
    await expect.poll(tray.labels).toContain('web > Stop');
    await tray.click(/web > Stop/);
    await expect.poll(async () => (await job()).status).toBe('stopped');
    await expect.poll(tray.labels).toContain('Nothing running');
    expect(isAlive(pid)).toBe(false);
  });

  test('pauses, mutes and sets launch at login from the tray, in the chosen language', async () => {
    const { tray } = desktop;
    await tray.click(/Pause observing/);
    await expect.poll(tray.labels).toContain('Observing paused');
    await tray.click(/Mute for an hour/);
    await expect.poll(tray.labels).toContainEqual(expect.stringMatching(/^Unmute/));
    expect(await box.invoke('settings.get')).toMatchObject({ paused: true, mutedUntil: expect.any(String) });
    await tray.click(/Launch at login/);
    await expect.poll(() => existsSync(join(box.home, '.config/autostart/mio.desktop'))).toBe(true);
    await box.invoke('settings.update', { language: 'zh-CN' });
    await expect.poll(tray.labels).toContain('退出 Mio');
    await box.invoke('settings.update', { language: 'en', paused: false, mutedUntil: null });
    await expect.poll(tray.labels).toContain('Mute for an hour');
  });

  test('shows its window on a second launch, locked down, and frees it on closing', async () => {
    const { app, env, window, tray } = desktop;
    expect(app.windows()).toEqual([]);
    const { executablePath, args } = appCommand();
    expect(await once(spawn(executablePath, args, { env, stdio: 'ignore' }), 'exit')).toEqual([0, null]);
    const page = await window();
    await page.getByRole('navigation').first().waitFor();
    expect(await page.evaluate(() => [typeof require, typeof process, globalThis.open('mio://app/')])).toEqual([
      'undefined',
      'undefined',
      null,
    ]);
    expect(await page.evaluate(() => globalThis.mio.call('package.upgrade', {}))).toMatchObject({
      error: { code: 'denied' },
    });

    await closeWindow(page);
    await expect.poll(() => app.evaluate(({ webContents }) => webContents.getAllWebContents().length)).toBe(0);
    expect(await tray.labels()).toContain('Open Mio');
  });

  test('lists a job in the tray, notifies of its match and its exit, and opens its log on a click', async () => {
    const { tray, notifications, window } = desktop;
    const job = scriptedJob(box);
    const { call } = await box.mcp();
    const { id } = await call('monitor_start', {
      argv: job.argv,
      name: 'build_web & co',
      match: 'error',
      background: true,
    });
    await expect
      .poll(tray.labels)
      .toEqual(expect.arrayContaining(['1 job', 'build_web & co > Show log', 'build_web & co > Stop']));

    job.say('error: <b>no</b> such module');
    await expect.poll(() => titles(desktop)).toEqual(['build_web & co matched']);
    expect(notifications.all()[0].body).toContain('error: &lt;b&gt;no&lt;/b&gt; such module');
    notifications.closeAll();
    job.say('crash');
    await expect.poll(() => titles(desktop)).toContain('build_web & co failed');
    await expect.poll(tray.labels).toContain('build_web & co failed');

    notifications.clickTop();
    const page = await window();
    await page.getByRole('log').getByText('error: <b>no</b> such module').waitFor();
    expect(page.url()).toContain(id);
    await page.getByRole('navigation').getByRole('link', { name: 'Inbox' }).click();
    await page.getByRole('option', { name: /Pattern matched/ }).click();
    await page.getByRole('button', { name: 'Open', exact: true }).click();
    await page.getByRole('log').locator('[aria-current]', { hasText: 'such module' }).waitFor();
    await closeWindow(page);
  });

  test('opens a new window on a watch of another project than the chosen one', async () => {
    await box.invoke('memory.record', { content: 'Carts expire.' }, { cwd: box.repository('storefront') });
    const { tray, window } = desktop;
    await tray.click(/Open Mio/);
    const first = await window();
    await first.getByRole('combobox', { name: 'Project' }).selectOption({ label: 'storefront' });
    await closeWindow(first);

    const path = box.write('deploy.log', 'Rolled back\n');
    await box.invoke('watches.file', { name: 'deploy', path, fail: 'Rolled back', fromStart: true });
    await expect.poll(tray.labels).toContain('deploy failed');
    await tray.click(/deploy failed/);
    await (await window()).getByRole('heading', { name: 'deploy' }).waitFor();
  });

  test('quits although the runtime does not answer', async () => {
    const { app, tray } = desktop;
    const child = app.process();
    const pid = await runtimePid(box);
    // The app's patience runs out twenty times as fast.
    await app.evaluate(() => {
      const timers = process.getBuiltinModule('node:timers/promises');
      const sleep = timers.setTimeout;
      timers.setTimeout = (ms, ...rest) => sleep(ms / 20, ...rest);
    });
    process.kill(pid, 'SIGSTOP');
    try {
      await tray.click(/Quit Mio/);
      await expect.poll(() => child.exitCode).toBe(0);
    } finally {
      process.kill(pid, 'SIGCONT');
    }
  });
});

describe.runIf(canRun)('the app from its start to its end', () => {
  test('installs into two hosts, shows their turns live, and shares a decision with the app closed', async () => {
    const box = sandbox();
    const codexConfig = box.write('.codex/config.toml', '# mine\nmodel = "gpt"\n');
    mkdirSync(join(box.home, '.claude'));
    writeSession(box, 'earlier', [['Why do refunds round down?', 'They truncate cents.']]);
    const { tray, window, exited } = await inTray(box);
    await tray.click(/Open Mio/);
    const page = await window();
    const go = (name) => page.getByRole('navigation').getByRole('link', { name }).click();
    async function onHost(host, action, outcome) {
      await page.getByRole('option', { name: host }).click();
      await page.getByRole('button', { name: action, exact: true }).click();
      await page.locator('[role$=dialog]').getByRole('button', { name: action, exact: true }).click();
      await page.getByText(new RegExp(`(installed in|Removed Mio from) ${host}`)).waitFor();
      await page.keyboard.press('Escape');
      await page.getByRole('button', { name: outcome, exact: true }).waitFor();
    }

    await go('Hosts');
    await onHost('Claude Code', 'Install', 'Remove');
    await onHost('Codex', 'Install', 'Remove');
    const entries = {
      codex: parseToml(readFileSync(codexConfig, 'utf8')).mcp_servers.mio,
      claude: JSON.parse(readFileSync(join(box.home, '.claude.json'), 'utf8')).mcpServers.mio,
    };
    await onHost('Codex', 'Remove', 'Install');
    expect(readFileSync(codexConfig, 'utf8')).toBe('# mine\nmodel = "gpt"\n');

    await go('Memory');
    await page.getByRole('tab', { name: 'Browse' }).click();
    await page.getByRole('option', { name: /refunds round down/ }).waitFor();
    const [opening, ending] = readFileSync(
      join(ROOT, 'test/fixtures/transcripts/codex/tool-error.jsonl'),
      'utf8',
    ).split(/(?=^.*"CommandExecution")/m, 2);
    const rollout = box.write('.codex/sessions/2026/03/14/rollout-live.jsonl', opening);
    await page.getByRole('option', { name: /Run the test suite/ }).waitFor();
    appendFileSync(rollout, ending);
    await page.getByRole('searchbox', { name: 'Search memory' }).pressSequentially('trunc');
    await expect
      .poll(() => page.getByRole('listbox').getByRole('option').allTextContents())
      .toEqual([expect.stringContaining('refunds')]);

    await tray.click(/Quit Mio/);
    await exited;
    async function callAs(host, name, input) {
      const client = new Client({ name: host, version: '1' });
      box.onDispose(() => client.close());
      await client.connect(
        new StdioClientTransport({ ...entries[host], cwd: box.project, env: { ...box.env, ...entries[host].env } }),
      );
      return JSON.parse((await client.callTool({ name, arguments: input })).content[0].text);
    }
    await callAs('codex', 'memory_record', { content: 'We chose SQS for the queue', kind: 'decision' });
    const { results } = await callAs('claude', 'memory_query', { query: 'which queue did we choose?' });
    expect(results[0]).toMatchObject({ type: 'note', content: 'We chose SQS for the queue', host: 'codex' });
  });

  test.each([
    ['Quit and keep them running', 'running'],
    ['Stop them and quit', 'stopped'],
  ])('asks about running jobs on quitting: %s', async (answer, status) => {
    const box = sandbox();
    const { app, tray, exited } = await inTray(box);
    const { id } = await box.json(['run', '--background', '--', ...scriptedJob(box).argv]);
    await expect.poll(tray.labels).toContain('1 job');
    // The native dialog is out of a driver's reach.
    await app.evaluate(({ dialog }, label) => {
      dialog.showMessageBox = async ({ buttons }) => ({ response: buttons.indexOf(label) });
    }, answer);
    await tray.click(/Quit Mio/);
    await exited;
    expect((await box.json(['runtime', 'status'])).running).toBe(status === 'running');
    expect((await box.invoke('jobs.get', { id })).status).toBe(status);
  });
});
