import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, chmodSync, globSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, vi } from 'vitest';
import { shellWord } from '../../../core/agents/adapter/launcher-scripts.ts';
import { createSandbox, isAlive } from '../../support/sandbox.ts';
import { startModel } from './model.ts';
import { BUILDS, programFolder } from './programs.ts';

/** The names that `realHost` takes. */
export const HOST_BUILDS = BUILDS;

/** Each as `spec.ts` describes it. */
export const SPECS = Object.fromEntries(
  await Promise.all(BUILDS.map(async (build) => [build, (await import(`../hosts/${build}/spec.ts`)).spec])),
);

/** Hosts start slowly on a busy machine. */
export const PATIENCE = { timeout: 60_000, interval: 200 };

function checkIsolation() {
  const isLoopbackOnly = Object.keys(networkInterfaces()).join() === 'lo';
  const hasOwnProcesses = readFileSync('/proc/1/cmdline', 'utf8').includes('ip link set lo up');
  if (isLoopbackOnly && hasOwnProcesses) return;
  throw new Error('Real hosts run only through "npm run test:hosts", which cuts them off from the network.');
}

/** Daemons that a host has left. Everything in this namespace comes from these tests, and `home` from this one. */
function processesIn(home) {
  return globSync('[0-9]*', { cwd: '/proc' }).filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(`HOME=${home}`);
    } catch {
      return false;
    }
  });
}

/** A throw-away home in which the real hosts are on the PATH. Pass it to several `realHost` calls to share one Mio. */
export function hostSandbox() {
  checkIsolation();
  // Codex skips part of its set-up in a home under /tmp.
  const box = createSandbox({ under: '/var/tmp' });
  Object.assign(box.env, {
    PATH: `${join(box.home, 'bin')}:${dirname(process.execPath)}:/usr/bin:/bin`,
    SHELL: '/bin/bash',
    TERM: 'xterm-256color',
    // Otherwise a busy machine would make hooks give up.
    MIO_HOOK_TIMEOUT_MS: '8000',
  });
  box.onDispose(async () => {
    const isRuntime = (pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('runtime.cjs');
    const strays = processesIn(box.home).filter((pid) => {
      try {
        return !isRuntime(pid) && process.kill(Number(pid), 'SIGKILL');
      } catch {
        return false;
      }
    });
    await expect.poll(() => strays.filter((pid) => isAlive(Number(pid)))).toEqual([]);
  });
  onTestFinished(box.dispose);
  return box;
}

/** One real host, set up to talk to its own scripted model. Mio is not installed in it until `install`. */
export async function realHost(build, box = hostSandbox(), changes = {}) {
  const spec = { ...SPECS[build], ...changes };
  const model = await startModel(spec);
  onTestFinished(model.close);
  for (const [path, content] of Object.entries(spec.files(model.url, box.project))) box.write(path, content);
  const program = join(programFolder(build), 'node_modules', spec.program);
  const node = ['env', `NODE_COMPILE_CACHE=${join(programFolder(build), 'compiled')}`, process.execPath];
  const words = [...(/\.[cm]?js$/.test(program) ? node : []), program].map(shellWord).join(' ');
  const executable = box.write(`bin/${spec.command}`, `#!/bin/sh\nexec ${words} "$@"\n`);
  chmodSync(executable, 0o755);
  const env = { ...box.env, ...spec.env(model.url, box.home), PWD: box.project };
  // Hosts must find Mio's home through the launcher.
  delete env.MIO_HOME;
  const start = (args, more = {}) => spawn(executable, args, { cwd: box.project, env: { ...env, ...more } });

  /** Runs the host's command to its end. A daemon may keep its pipes open, so this does not wait for those. */
  async function run(args, input, variables) {
    const child = start(args, variables);
    const output = { stdout: '', stderr: '' };
    for (const name of Object.keys(output))
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    child.stdin.on('error', () => {}).end(input);
    const [code] = await once(child, 'exit');
    await Promise.race([once(child, 'close'), new Promise((done) => setTimeout(done, 200))]);
    return { ...output, code };
  }

  /** Does what the user does at Codex's "Hooks need review". */
  async function trustCodexHooks() {
    const server = start(['app-server']);
    const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
    send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '0' } } });
    for await (const line of createInterface({ input: server.stdout })) {
      const { id, result } = JSON.parse(line);
      if (id === 1) send({ method: 'initialized' });
      if (id === 1) send({ id: 2, method: 'hooks/list', params: { cwds: [box.project] } });
      if (id !== 2) continue;
      const trust = ({ key, currentHash }) =>
        `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`;
      const untrusted = result.data[0].hooks.filter(({ trustStatus }) => trustStatus !== 'trusted');
      appendFileSync(join(box.home, '.codex/config.toml'), untrusted.map(trust).join(''));
      server.stdin.end();
    }
  }

  let terminals = 0;

  return {
    /** Mio's name for it. */
    host: spec.host,
    box,
    model,
    env,
    start,
    run,
    trustCodexHooks,

    /** A step to put before the first `{mio}` one, since some hosts send their first request without the tools. */
    async untilConnected() {
      const sql = "SELECT 1 FROM host_sightings WHERE host = ? AND part = 'mcp'";
      await vi.waitUntil(() => box.mio.store.get(sql, spec.host), PATIENCE);
      return { shell: 'true' };
    },

    /** `mio install`, then the user's trust step unless `trust` is false. */
    async install({ trust = true } = {}) {
      const result = await box.json(['install', spec.host]);
      expect(result).toMatchObject({ changed: true });
      if (trust && spec.host === 'codex') await trustCodexHooks();
      return result;
    },

    /** One headless turn, in a new session unless `resume`. */
    prompt(text, { resume = false, words: more = [], variables = {} } = {}) {
      const { words, input } = spec.headless(text, resume);
      return run([...words, ...more], input, variables);
    },

    /** The host's own interface in a terminal (tmux), ready for a prompt. */
    async interactive(more = [], ready = spec.interactive.ready) {
      const socket = join(box.home, `tmux-${spec.command}-${++terminals}`);
      const tmux = (...args) => execFileSync('tmux', ['-u', '-S', socket, ...args], { env, encoding: 'utf8' });
      tmux(
        'new-session',
        '-d',
        '-x',
        '160',
        '-y',
        '50',
        '-c',
        box.project,
        'env',
        executable,
        ...spec.interactive.words,
        ...more,
      );
      const screen = () => tmux('capture-pane', '-p');
      await expect.poll(screen, PATIENCE).toMatch(ready);
      return {
        screen,
        close: () => tmux('kill-server'),
        keys: (...keys) => tmux('send-keys', ...keys),
        /** Types a prompt and returns once the model has it. */
        async submit(text) {
          const before = model.requests.length;
          tmux('send-keys', '-l', text);
          await expect.poll(screen, PATIENCE).toContain(text.slice(0, 40));
          // An Enter right after fast typing counts as part of a paste, so it may take several.
          const enterUntilHeard = () => {
            if (model.requests.length === before) tmux('send-keys', 'Enter');
            return model.requests.length;
          };
          await expect.poll(enterUntilHeard, { ...PATIENCE, interval: 1000 }).toBeGreaterThan(before);
        },
      };
    },
  };
}
