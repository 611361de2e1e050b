import { mkdirSync, readFileSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { HOST_NAMES } from '../../../core/contract/host-names.ts';
import { ROOT } from '../../support/sandbox.ts';

const FIXTURES = join(ROOT, 'test/fixtures/transcripts');
const DATABASES = {
  kilo: '.local/share/kilo/kilo.db',
  opencode: '.local/share/opencode/opencode.db',
  hermes: '.hermes/state.db',
};

/** Every sample: `path` is where its host would keep it, below the home folder. */
export const SAMPLES = HOST_NAMES.flatMap((host) => {
  const { files } = JSON.parse(readFileSync(join(FIXTURES, host, 'expected.json'), 'utf8'));
  return Object.entries(files).map(([name, { path, originalPath, beside = {}, turns }]) => ({
    host,
    name,
    turns,
    beside,
    bytes: readFileSync(join(FIXTURES, host, name)),
    path:
      path ??
      originalPath?.replace('~/', '') ??
      DATABASES[host] ??
      `.workbuddy/projects/home-dev-shop-api/${turns[0].sessionId}.jsonl`,
  }));
});

export const sample = (host, name) => SAMPLES.find((one) => one.host === host && one.name === name);

/** Writes a sample, or other bytes in its place, as of a minute ago: long enough for its last turn to have settled. */
export function install(box, { host, name, path, bytes, beside = {} }, content = bytes) {
  const file = join(box.home, path);
  if (host === 'gemini') box.write('.gemini/tmp/shop-api/.project_root', '/home/dev/shop-api');
  if (host === 'vscode') box.write(join(dirname(file), '../workspace.json'), '{"folder":"file:///home/dev/shop-api"}');
  for (const [other, value] of Object.entries(beside)) box.write(other, JSON.stringify(value));
  if (name.endsWith('.sql')) {
    mkdirSync(dirname(file), { recursive: true });
    new Database(file).exec(`PRAGMA foreign_keys = OFF; PRAGMA synchronous = OFF; ${content}`).close();
  } else box.write(path, content);
  const earlier = new Date(Date.now() - 60_000);
  utimesSync(file, earlier, earlier);
  return file;
}

export const observeOnce = (box, input = {}) => box.invoke('observer.once', input);

/** Oldest first. */
export async function storedTurns(box) {
  return (await box.invoke('turns.list', { all: true, limit: 10_000 })).turns.reverse();
}

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

let serial = 0;

/** Writes Claude Code's lines for one session. `time` may be a function, which is asked for each line. */
export function claudeSession(box, { id = `session-${++serial}`, cwd = box.project, branch, time = Date.now } = {}) {
  const line = (type, message, more) => ({
    type,
    message,
    uuid: `line-${++serial}`,
    timestamp: new Date(typeof time === 'function' ? time() : time).toISOString(),
    sessionId: id,
    cwd,
    gitBranch: branch,
    ...more,
  });
  const session = {
    id,
    path: join(box.home, '.claude/projects/work', `${id}.jsonl`),
    prompt: (content, more) => line('user', { content }, { turnOrigin: 'human', ...more }),
    answer: (text) => line('assistant', { content: [{ type: 'text', text }], stop_reason: 'end_turn' }),
    tool(name, input, error) {
      const call = `call-${++serial}`;
      const result = { type: 'tool_result', tool_use_id: call, content: error ?? 'ok', is_error: error !== undefined };
      return [
        line('assistant', { content: [{ type: 'tool_use', id: call, name, input }], stop_reason: 'tool_use' }),
        line('user', { content: [result] }),
      ];
    },
    turn: (prompt, answer = 'Done.') => [session.prompt(prompt), session.answer(answer)],
    write: (...records) => box.write(session.path, jsonLines(records.flat())),
  };
  return session;
}
