import type { HostName } from '../../contract/host-names.ts';

export interface PluginOptions {
  /** The program and arguments that run `mio`, without a shell. */
  command: readonly string[];
  /** Added to the host's environment. */
  env: Readonly<Record<string, string>>;
  /** Usage rules for the system prompt, where the host has no safe file for them. */
  rules?: string;
}

/** The argument by which a plugin tells the sidecar which session is calling. */
export const SESSION_ARGUMENT = 'hostSession';

/** The opening of every plugin: how it reaches Mio. Nothing in it throws, whether or not Mio is there. */
export function pluginPrelude(host: HostName, { command, env, rules = '' }: PluginOptions): string {
  return `// Written by "mio install ${host}", and removed by "mio uninstall ${host}". Changes here are overwritten.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const COMMAND = ${JSON.stringify([...command, 'hook', host])};
const ENV = ${JSON.stringify(env)};
const RULES = ${JSON.stringify(rules)};
const SESSION_ARGUMENT = '${SESSION_ARGUMENT}';
const PATIENCE_MS = 1000 + (Number(process.env.MIO_HOOK_TIMEOUT_MS) || 1000);

function startMio(...flags) {
  const options = { env: { ...process.env, ...ENV }, stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true };
  const child = spawn(COMMAND[0], [...COMMAND.slice(1), ...flags], options);
  child.on('error', () => {});
  child.stdin.on('error', () => {});
  return child;
}

function callMio(payload) {
  return new Promise((resolve) => {
    const child = startMio();
    // An answer that is already waiting is read first.
    const timer = setTimeout(() => setImmediate(finish), PATIENCE_MS);
    let output = '';
    const finish = () => {
      clearTimeout(timer);
      // A hook that answers later then fails to, and keeps its news for the next.
      child.stdout?.destroy();
      resolve(output);
    };
    child.stdout.setEncoding('utf8').on('data', (text) => (output += text));
    child.on('error', finish).on('close', finish);
    child.stdin.end(JSON.stringify({ pid: process.pid, ...payload }));
  })
    .then((output) => JSON.parse(output).context ?? '')
    .catch(() => '');
}

// One call at a time for each session, so that Mio learns of things in the order they happened.
const queues = new Map();

/** Tells Mio what happened in a session, and resolves to context for the model or to ''. */
function tell(payload) {
  const id = payload.session_id;
  const answer = (queues.get(id) ?? Promise.resolve()).then(() => callMio(payload));
  queues.set(id, answer);
  answer.then(() => queues.get(id) === answer && queues.delete(id));
  return answer;
}

/** One child waits for the wakes of all the sessions given to \`add\`. It ends with this process, and is replaced if it dies. */
function listen(onWake) {
  const sessions = new Set();
  let child;
  let pauseMs;
  function connect() {
    const started = startMio('--wait');
    const forget = () => child === started && (child = undefined);
    started.on('error', forget).on('exit', (code) => {
      forget();
      if (code === 0) return;
      setTimeout(enlist, pauseMs, []).unref?.();
      pauseMs = Math.min(pauseMs * 2, 600000);
    });
    createInterface({ input: started.stdout }).on('line', async (line) => {
      try {
        await onWake(JSON.parse(line));
      } catch {
        // Mio sees no evidence of this wake, and keeps its messages.
      }
    });
    for (const handle of [started, started.stdin, started.stdout]) handle.unref?.();
    return started;
  }
  function enlist(added) {
    try {
      const ids = child ? added : [...sessions];
      for (const session_id of ids) (child ??= connect()).stdin.write(JSON.stringify({ session_id }) + '\\n');
    } catch {
      child = undefined;
    }
  }
  return {
    add(id) {
      sessions.add(id);
      pauseMs = 500;
      enlist([id]);
    },
    close() {
      sessions.clear();
      child?.stdin.end();
      child = undefined;
    },
  };
}
`;
}
