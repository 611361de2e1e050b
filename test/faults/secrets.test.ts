import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeSession, storedTurns } from '../memory/observer/samples.ts';
import { sandbox } from '../support/sandbox.ts';
import { hook } from './support.ts';

const BODY = 'zq7fake0key1for2tests3only4wv5xk';
const KEY = ['sk', 'ant', 'api03', BODY].join('-');

// The search index would hold the key in lower case, and perhaps cut short.
const leaks = (text) => text.toLowerCase().includes(BODY.slice(0, 12));

const LISTS = ['memory.search', 'turns.list', 'sessions.list', 'jobs.list', 'watches.list', 'events.list'];
const REPORTS = ['episodes.list', 'audit.list', 'injections.list', 'handoffs.list', 'board.get', 'insights.errors'];

test.skipIf(process.platform === 'win32')('a key is in no reply, and nowhere in the database or the logs', async () => {
  const box = sandbox({ env: { SHOP_API_KEY: KEY } });
  // While this connection is open, no other removes the write-ahead log.
  box.chooseToRead();
  const sidecar = await box.mcp({ env: { MIO_HOST: 'claude-code', CLAUDE_CODE_SESSION_ID: 'session-1' } });
  const replies = [];
  const heard = (from, reply) => replies.push({ from, text: JSON.stringify(reply) }) && reply;
  const call = async (tool, input) => heard(tool, await sidecar.call(tool, input));
  const run = async (...words) => heard(words[0], await box.run(words));

  const session = claudeSession(box, { id: 'session-1' });
  session.write(
    session.prompt(`Deploy with ${KEY}`),
    session.tool('Bash', { command: `npm test -- ${KEY}` }, `Exit code 1\nError: bad key ${KEY}`),
    session.tool('Edit', { file_path: join(box.project, `${KEY}.txt`) }),
    session.tool('Bash', { command: `npm test -- ${KEY}` }),
    session.answer(`Deployed with ${KEY}`),
  );
  heard('hook', await hook(box, 'SessionStart'));
  const note = await call('memory_record', { content: `Deploy with ${KEY}`, kind: KEY, tags: [KEY] });
  await run('remember', `The staging key is ${KEY}`);

  const job = await call('monitor_start', { argv: ['sh', '-c', 'echo "bad $0"; exit 1', KEY], name: KEY, match: KEY });
  await run('run', '--background', '--', 'sh', '-c', 'echo "$SHOP_API_KEY" >&2; exit 1');
  const path = box.write('shop-api/build.log', `failed with ${KEY}\n`);
  const watches = [
    await call('watch_file', { path, fail: 'failed', fromStart: true, name: KEY, objective: KEY }),
    await call('watch_check', { command: `echo ready ${KEY}`, ok: `ready ${KEY}` }),
  ];
  for (const { id } of watches) {
    expect((await call('wait', { id, since: 0 })).events).not.toEqual([]);
    await call('watch_manage', { action: 'inspect', id });
  }
  await call('watch_manage', { action: 'resolve', id: watches[0].id, note: KEY });
  expect((await call('monitor_read', { id: job.id, since: 0 })).lines).toEqual([{ n: 1, text: 'bad [redacted]' }]);
  await run('logs', job.id);

  await expect.poll(() => storedTurns(box)).toHaveLength(1);
  await call('memory_get', { id: (await storedTurns(box))[0].id });
  await call('memory_get', { id: note.id });
  expect((await call('memory_query', { query: `deploy ${KEY}` })).results).not.toEqual([]);
  await call('policy_check', { action: `npm test -- ${KEY}` });
  await call('mio.observer.ingest', { trace_id: KEY, event_type: 'error', payload: { error: KEY, [KEY]: 1 } });
  await call('loop_start', { prompt: `Retry with ${KEY}`, interval_s: 3600 });
  await call('goal_start', { objective: `Deploy with ${KEY}` });
  await call('handoff', { to: 'codex', note: `Use ${KEY}` });
  heard('hook', await hook(box, 'UserPromptSubmit', { prompt: `Deploy staging with ${KEY}` }));
  const failure = { tool_name: 'Bash', tool_input: { command: `npm test -- ${KEY}` }, error: `Error: bad key ${KEY}` };
  heard('hook', await hook(box, 'PostToolUseFailure', failure));

  // Errors quote what they were given.
  expect((await call('memory_get', { id: KEY })).error.code).toBe('not_found');
  expect((await call('monitor_start', { argv: [KEY] })).error.code).toBe('spawn_failed');
  expect((await call('monitor_start', { argv: ['true'], match: `( ${KEY}` })).error.code).toBe('invalid_input');
  for (const operation of [...LISTS, ...REPORTS]) heard(operation, await box.invoke(operation));
  await box.invoke('data.backup');
  heard('export', readFileSync((await box.invoke('data.export', { path: 'export.jsonl' })).path, 'utf8'));

  expect(replies.filter(({ text }) => leaks(text))).toEqual([]);
  const { store } = box.mio;
  const tables = store.all("SELECT name FROM sqlite_schema WHERE type = 'table' AND sql NOT LIKE 'CREATE VIRTUAL%'");
  expect(tables.filter(({ name }) => leaks(JSON.stringify(store.all(`SELECT * FROM "${name}"`))))).toEqual([]);
  const files = readdirSync(box.mioHome, { recursive: true }).filter((name) => /^(mio\.db|backups.|logs.)/.test(name));
  expect(files).toContain('mio.db-wal');
  expect(files.filter((name) => leaks(readFileSync(join(box.mioHome, name), 'latin1')))).toEqual([]);
});
