import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';
import { chooseHosts } from '../../core/base/kept-out/choices.ts';
import { invoker } from '../../core/base/operations/request.ts';
import { connectToRuntime } from '../../core/base/socket/connection.ts';
import { ensureRuntime } from '../../core/base/socket/launch.ts';
import { HOST_NAMES } from '../../core/contract/host-names.ts';
import { createDispatcher } from '../../core/doors/dispatch/dispatcher.ts';
import { localHandlers } from '../../core/doors/dispatch/local-handlers.ts';
import { prepareStore } from '../../core/doors/dispatch/prepare-store.ts';
import { openFromTemplate, repositoryFromTemplate } from './templates.ts';

export const ROOT = resolve(import.meta.dirname, '../..');
export const MIO = join(ROOT, 'dist/bin/mio.cjs');

export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    // In a container nothing may reap an orphan, which then stays as a zombie.
    return process.platform === 'win32' || !execFileSync('ps', ['-o', 'stat=', '-p', `${pid}`]).includes('Z');
  } catch {
    return false;
  }
}

/** A throw-away home with one git repository, `project`. It is removed, with all it started, when the test ends. */
export function sandbox(options = {}) {
  const box = createSandbox(options);
  onTestFinished(box.dispose);
  return box;
}

/** For `beforeAll`: the caller disposes of it. */
export function createSandbox({ env: extraEnv = {}, under = tmpdir() } = {}) {
  const home = realpathSync(mkdtempSync(join(under, 'mio-')));
  const mioHome = extraEnv.MIO_HOME?.replace(/^~/, home) ?? join(home, '.mio-intelligence');
  const system = Object.entries(process.env).filter(([name]) => /^(PATH|SYSTEMROOT|COMSPEC|PATHEXT)$/i.test(name));
  const env = {
    ...Object.fromEntries(system),
    LANG: 'C.UTF-8',
    HOME: home,
    USERPROFILE: home,
    CLAUDE_CODE_MANAGED_SETTINGS_PATH: join(home, 'managed'),
    GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(home, 'managed', 'gemini.json'),
    MIO_CACHE_DIR: join(ROOT, 'node_modules/.cache'),
    ...extraEnv,
    MIO_HOME: mioHome,
  };
  const clock = { offset: 0 };
  const machine = {
    platform: process.platform,
    env,
    home,
    mioHome,
    executable: process.execPath,
    isElectron: false,
    programs: dirname(MIO),
    now: () => Date.now() + clock.offset,
  };
  const mio = openFromTemplate(machine);
  const cleanups = [];

  const git = (cwd, ...words) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...words], {
      cwd,
      env,
      stdio: 'pipe',
    }).toString();

  function repository(path) {
    const folder = resolve(home, path);
    mkdirSync(folder, { recursive: true });
    git(folder, 'init', '-b', 'main');
    git(folder, 'commit', '--allow-empty', '-m', 'Start');
    return folder;
  }

  const project = repositoryFromTemplate(join(home, 'shop-api'), repository);

  /** Starts the built CLI and returns the child process. */
  function start(words, options = {}) {
    const child = spawn(process.execPath, [options.program ?? MIO, ...words], {
      cwd: options.cwd ?? project,
      env: { ...env, ...options.env },
    });
    cleanups.push(() => child.kill('SIGKILL'));
    return child;
  }

  async function run(words, options = {}) {
    const child = start(words, options);
    child.stdin.on('error', () => {}).end(options.input);
    const exited = new Promise((done) => child.once('exit', done));
    const [stdout, stderr, code] = await Promise.all([text(child.stdout), text(child.stderr), exited]);
    return { stdout, stderr, code };
  }

  async function forward(request) {
    const connection = await ensureRuntime(machine);
    return connection.call(request).finally(() => connection.close());
  }
  const dispatch = createDispatcher(mio, localHandlers, { forward, prepareStore });

  return {
    home,
    mioHome,
    project,
    env,
    machine,
    /** In this process. `clock.offset` moves its time, but not that of the programs it starts. */
    mio,
    clock,
    git,
    repository,
    start,
    run,
    onDispose: (cleanup) => cleanups.push(cleanup),

    write(path, content) {
      const file = resolve(home, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
      return file;
    },

    /** Runs the built CLI with `--json`, and returns what it printed: the result or `{error}`. */
    async json(words, options) {
      const { stdout, stderr } = await run(['--json', ...words], options);
      if (!stdout) throw new Error(`mio ${words.join(' ')} printed nothing: ${stderr}`);
      return JSON.parse(stdout);
    },

    /** Calls an operation in this process; those that need the runtime go to a real one. */
    invoke: (name, input = {}, caller = {}, form = undefined) =>
      invoker(dispatch, { caller: { door: 'cli', cwd: project, env, ...caller } })(name, input, form),

    /** Makes the first run's choice, for a test whose runtime is to read transcripts without being asked again. */
    chooseToRead: () => chooseHosts(mio, HOST_NAMES),

    /** A real MCP client on the built sidecar. `call` gives a result's JSON, or its text when it is not JSON. */
    async mcp({ name = 'test', args = [], cwd = project, env: more = {}, program = MIO } = {}) {
      const client = new Client({ name, version: '1' });
      const transport = new StdioClientTransport({
        command: process.execPath,
        args: [program, 'mcp', ...args],
        cwd,
        env: { ...env, ...more },
      });
      cleanups.push(() => client.close());
      await client.connect(transport);
      async function call(tool, input = {}, _meta = undefined) {
        const { content } = await client.callTool({ name: tool, arguments: input, _meta });
        return /^[{[]"/.test(content[0].text) ? JSON.parse(content[0].text) : content[0].text;
      }
      return { client, call, pid: transport.pid };
    },

    async dispose() {
      for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
      mio.close();
      const runtime = await connectToRuntime(machine);
      const caller = { door: 'cli', cwd: null, env };
      await runtime?.call({ operation: 'jobs.stopAll', input: { all: true }, caller }).catch(() => {});
      await runtime?.retire();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
