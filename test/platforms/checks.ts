// Uses the built command line as hosts and people do, on whatever system runs this script, from a home with an awkward
// name. With a packaged app's executable as its argument, it checks that instead. It needs neither git nor a test runner.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { check } from '../../build/pack-smoke.ts';

const PATIENCE_MS = 90_000;
const isWindows = process.platform === 'win32';
const node = process.execPath;
const app = process.argv[2] && resolve(process.argv[2]);

const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'mio-')));
const home = join(scratch, 'José 商店');
const project = join(home, 'shop api');
const mioHome = join(home, '.mio-intelligence');
const resources = app && join(dirname(app), process.platform === 'darwin' ? '../Resources' : 'resources');
const dist = resources ? join(resources, 'app.asar.unpacked', 'dist') : join(home, 'My Apps', 'dist');

const system = Object.entries(process.env).filter(([name]) => /^(PATH|SYSTEMROOT|COMSPEC|PATHEXT|TEMP)$/i.test(name));
const hostEnv = { ...Object.fromEntries(system), HOME: home, USERPROFILE: home, MIO_HOOK_TIMEOUT_MS: `${PATIENCE_MS}` };
const options = { cwd: project, env: hostEnv, encoding: 'utf8', timeout: PATIENCE_MS };

function run(words, more = {}) {
  const env = { ...hostEnv, MIO_HOME: mioHome, ...(app && { ELECTRON_RUN_AS_NODE: '1' }) };
  return spawnSync(app ?? node, [join(dist, 'bin', 'mio.cjs'), ...words], { ...options, env, ...more });
}

function mio(...words) {
  const { status, stdout, stderr } = run(['--json', ...words]);
  assert.equal(status, 0, `mio ${words.join(' ')}: ${stdout}${stderr}`);
  return JSON.parse(stdout);
}

function write(path, text) {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), text);
}

const read = (path) => readFileSync(join(home, path), 'utf8');
const linesOf = (id) => mio('logs', id).lines.map(({ text }) => text);
const jobOf = (id) => mio('ps').jobs.find((job) => job.id === id);

async function until(what, condition) {
  for (const deadline = Date.now() + PATIENCE_MS; !condition(); await sleep(250)) {
    assert.ok(Date.now() < deadline, `Never happened: ${what}`);
  }
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0) && !/\) Z /.test(process.platform === 'linux' ? readFileSync(`/proc/${pid}/stat`) : '');
  } catch {
    return false;
  }
}

/** The folder is spelt as editors on Windows spell it, with a small drive letter. */
function writeTranscript(sessionId, prompt, answer) {
  const cwd = project.replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
  const edit = { type: 'tool_use', id: 'e', name: 'Edit', input: { file_path: join(project, 'src', 'refunds.ts') } };
  const messages = [
    { role: 'user', content: prompt },
    { role: 'assistant', id: 'm1', content: [edit] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'e', content: 'Done' }] },
    { role: 'assistant', id: 'm2', content: [{ type: 'text', text: answer }], stop_reason: 'end_turn' },
  ];
  const common = { sessionId, cwd, timestamp: new Date().toISOString(), turnOrigin: 'human' };
  const line = (message, index) => ({ ...common, uuid: `${sessionId}${index}`, type: message.role, message });
  write(`.claude/projects/shop/${sessionId}.jsonl`, `${messages.map(line).map(JSON.stringify).join('\r\n')}\r\n`);
}

/** Runs the installed hook the way its host does: a program with arguments, or a line for the shell. */
function sessionStart(file, session_id) {
  const { command, args } = JSON.parse(read(file)).hooks.SessionStart[0].hooks[0];
  const input = JSON.stringify({ hook_event_name: 'SessionStart', source: 'startup', session_id, cwd: project });
  const { status, stdout, stderr } = spawnSync(command, args ?? [], { ...options, input, shell: !args });
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
  assert.doesNotMatch(stdout, /\P{ASCII}/u);
  return JSON.parse(stdout).hookSpecificOutput.additionalContext;
}

const OWN_SETTINGS = '{\r\n  "theme": "dark"\r\n}\r\n';

const steps = {
  'the store keeps a note'() {
    mio('remember', '--kind', 'decision', '--pin', 'Refunds go through the ledger 账本.');
    assert.match(mio('search', 'ledger').results[0].content, /账本/);
  },

  'the runtime answers on its socket or named pipe'() {
    mio('runtime', 'start');
    assert.equal(mio('runtime', 'status').running, true);
    const { address } = JSON.parse(read('.mio-intelligence/run/endpoint.json'));
    assert.equal(address.startsWith('\\\\.\\pipe\\'), isWindows);
  },

  'a transcript is observed into its project, and found'() {
    writeTranscript('first', 'Why do totals round?', 'Totals truncate cents.');
    mio('observe', '--once');
    const [found] = mio('search', 'totals').results;
    assert.match(found.content, /truncate cents/);
    assert.match(JSON.stringify(mio('show', found.id)), /"src\/refunds\.ts"/);
  },

  async 'the runtime follows a new transcript'() {
    writeTranscript('second', 'Where are invoices signed?', 'In the notary module.');
    await until('the turn is found', () => mio('search', 'notary').results.length > 0);
  },

  'hosts are installed, once'() {
    write('.claude/settings.json', OWN_SETTINGS);
    for (const host of ['claude-code', 'codex']) assert.equal(mio('install', host).changed, true);
    assert.equal(mio('install', 'codex').changed, false);
  },

  async 'the installed entry serves MCP'() {
    const { command, args, env } = JSON.parse(read('.claude.json')).mcpServers.mio;
    const client = new Client({ name: 'claude-code', version: '1' });
    try {
      await client.connect(new StdioClientTransport({ command, args, cwd: project, env: { ...hostEnv, ...env } }));
      const answer = await client.callTool({ name: 'memory_query', arguments: { query: 'ledger' } });
      assert.match(answer.content[0].text, /账本/);
    } finally {
      await client.close();
    }
  },

  "Claude Code's hook gives context": () => assert.match(sessionStart('.claude/settings.json', 'a'), /账本/),

  "Codex's hook gives context": () => assert.match(sessionStart('.codex/hooks.json', 'b'), /账本/),

  'the launcher passes on an exit code'() {
    const launcher = join(mioHome, 'bin', isWindows ? 'mio.cmd' : 'mio');
    const { status } = spawnSync(`"${launcher}" no-such-command`, { ...options, shell: true });
    // Wine's `call` turns every failure into 1.
    assert.ok(status === 2 || (status === 1 && process.env.WINEPREFIX), `It ended with ${status}.`);
  },

  'a shell command that fails keeps its exit code'() {
    const { status, stdout } = run(['run', '--shell', 'exit 1']);
    assert.deepEqual({ status, stdout }, { status: 1, stdout: '' });
  },

  'a foreground job gives its output and exit code'() {
    const script = 'console.log(process.argv[1]); process.exitCode = 7';
    const { status, stdout } = run(['run', '--', node, '-e', script, 'a "b" & 商店']);
    assert.deepEqual({ status, stdout }, { status: 7, stdout: 'a "b" & 商店\n' });
  },

  async "a shell job's lines match, whatever ends them"() {
    const { id } = mio('run', '--background', '--match', '^ready$', '--shell', 'echo ready&& exit 3');
    await until('the job ends', () => jobOf(id).status !== 'running');
    assert.deepEqual([linesOf(id), jobOf(id).exitCode], [['ready'], 3]);
    assert.ok(mio('events').events.some(({ sourceId, type }) => sourceId === id && type === 'match'));
  },

  async 'a job that asks is answered'() {
    const script = `process.stdout.write('Go on? '); process.stdin.once('data', () => process.exit(3))`;
    const { id } = mio('run', '--background', '--', node, '-e', script);
    await until('the job asks', () => jobOf(id).question === 'Go on?');
    mio('send', id, 'y');
    await until('the job ends', () => jobOf(id).exitCode === 3);
  },

  // Under Wine, nothing passes through the terminal in either direction.
  'a job with a terminal gives its exit code'() {
    assert.equal(run(['run', '--tty', '--shell', 'exit 5']).status, 5);
  },

  async 'a job outlives a killed runtime, and can then be stopped'() {
    const { id } = mio(
      'run',
      '--background',
      '--',
      node,
      '-e',
      'console.log(process.pid); setInterval(() => {}, 1000)',
    );
    await until('the job prints', () => linesOf(id).length > 0);
    const [command, runtime] = [Number(linesOf(id)[0]), mio('runtime', 'status').pid];
    process.kill(runtime, 'SIGKILL');
    await until('the runtime ends', () => !isAlive(runtime));
    assert.deepEqual([jobOf(id).status, isAlive(command)], ['running', true]);
    mio('stop', id);
    await until('the command ends', () => !isAlive(command));
  },

  async 'a stop asks first, and finds a process whose parent has gone'() {
    write(
      'shop api/orphan.cjs',
      `fs = require('fs'); fs.writeFileSync(process.argv[2], \`\${process.pid}\`); setInterval(() => {}, 1000)`,
    );
    write(
      'shop api/parent.cjs',
      `require('child_process').spawn(process.execPath, ['orphan.cjs', 'orphan'], { detached: true, stdio: 'ignore' }).unref()`,
    );
    write(
      'shop api/server.cjs',
      `for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => setTimeout(() => { console.log('closed'); process.exit() }, 300));
      require('child_process').spawnSync(process.execPath, ['parent.cjs'], { stdio: 'ignore' });
      console.log('up'); setInterval(() => {}, 1000)`,
    );
    const { id } = mio('run', '--background', '--', node, 'server.cjs');
    await until('the job is up', () => linesOf(id).includes('up') && existsSync(join(project, 'orphan')));
    mio('stop', id, '--grace', '5');
    assert.deepEqual([isAlive(Number(read('shop api/orphan'))), linesOf(id)], [false, ['up', 'closed']]);
  },

  async 'a hung check does not outlive a killed runtime'() {
    const { id } = mio('watch', 'check', '--timeout', '300', '--', node, 'orphan.cjs', 'check');
    await until('the check runs', () => existsSync(join(project, 'check')) && read('shop api/check'));
    const [command, runtime] = [Number(read('shop api/check')), mio('runtime', 'status').pid];
    process.kill(runtime, 'SIGKILL');
    await until('the runtime ends', () => !isAlive(runtime));
    mio('watch', 'close', id);
    await until('the check ends', () => !isAlive(command));
  },

  async "a watch's check runs in the shell"() {
    const words = [node, '-e', 'console.log("deployed & done")'];
    const { id } = mio('watch', 'check', '--ok', 'deployed & done', '--', ...words);
    assert.equal(mio('wait', id, '--timeout', '60').events[0].type, 'succeeded');
  },

  'a backup is restored'() {
    const { path } = mio('backup');
    mio('remember', 'Coupons never stack.');
    mio('restore', path);
    assert.deepEqual([mio('search', 'coupons').results.length, mio('search', 'ledger').results.length], [0, 1]);
  },

  "uninstalling restores the host's bytes"() {
    assert.deepEqual(mio('uninstall', '--all').failures, []);
    assert.equal(read('.claude/settings.json'), OWN_SETTINGS);
    assert.deepEqual([existsSync(join(mioHome, 'bin')), mio('runtime', 'status').running], [false, false]);
  },
};

write('shop api/.git/HEAD', 'ref: refs/heads/main\n');
if (!app) await cp(resolve(import.meta.dirname, '../../dist'), dist, { recursive: true });
const results = [];
for (const [name, step] of Object.entries(steps)) results.push(await check(name, step));
if (existsSync(join(mioHome, 'run', 'endpoint.json'))) run(['stop', 'all', '--all']);
run(['runtime', 'stop']);
// Windows keeps the folders of a process that a failed check has left running.
await rm(scratch, { recursive: true, force: true }).catch(({ message }) => console.error(message));

const failed = results.filter(({ passed }) => !passed).length;
console.log(`${results.length - failed} passed, ${failed} failed`);
process.exitCode = failed === 0 ? 0 : 1;
