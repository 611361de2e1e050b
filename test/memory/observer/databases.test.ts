import { chmodSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { worded } from '../../../core/contract/message.ts';
import { LiveReadings } from '../../../core/memory/observer/live-readings.ts';
import { observe } from '../../../core/memory/observer/pass.ts';
import { hostWarnings } from '../../../core/memory/observer/warnings.ts';
import { sandbox } from '../../support/sandbox.ts';
import { install, observeOnce, SAMPLES, sample, storedTurns } from './samples.ts';

function openAsHost(box, file) {
  const db = new Database(file);
  box.onDispose(() => db.close());
  db.pragma('foreign_keys = OFF');
  db.pragma('synchronous = OFF');
  return db;
}

test.each(SAMPLES.filter(({ name }) => name.endsWith('.sql')))(
  '$host $name gives the same turns when its messages arrive one by one',
  async (one) => {
    const box = sandbox();
    box.clock.offset = 3_600_000;
    const db = openAsHost(box, install(box, one));
    await observeOnce(box);
    const whole = await storedTurns(box);
    const { store } = box.mio;
    store.write([], () => ['turns', 'transcripts'].map((table) => store.run(`DELETE FROM ${table}`)));
    const openCodeTable = one.name.startsWith('v1') ? 'message' : 'session_message';
    const table = { hermes: 'messages', kilo: 'message' }[one.host] ?? openCodeTable;
    db.pragma('journal_mode = WAL');
    db.exec(`CREATE TEMP TABLE coming AS SELECT * FROM ${table} ORDER BY rowid; DELETE FROM ${table}`);
    for (const row of db.prepare('SELECT rowid FROM coming').pluck().all()) {
      db.exec(`INSERT INTO ${table} SELECT * FROM coming WHERE rowid = ${row}`);
      if (one.host !== 'hermes') db.exec('UPDATE event_sequence SET seq = seq + 1');
      await observeOnce(box, { host: one.host });
    }
    expect(await storedTurns(box)).toEqual(whole);
  },
);

test('a running turn is followed from its last row, and ends as a fresh reading has it', async () => {
  const box = sandbox();
  box.chooseToRead();
  const path = install(box, sample('opencode', 'v1-success.sql'));
  const db = openAsHost(box, path);
  db.pragma('journal_mode = WAL');
  const session = db.prepare('SELECT id FROM session').pluck().get();
  const began = Date.now();
  const live = new LiveReadings();
  async function write(place, message, part) {
    const [id, time] = [`z${1000 + place}`, began + place];
    const rows = { message: [`msg_${id}`, session], part: [`prt_${id}`, `msg_${id}`, session] };
    for (const [table, data] of Object.entries({ message, part })) {
      const values = [...rows[table], time, time, JSON.stringify(data)];
      db.prepare(`INSERT OR REPLACE INTO ${table} VALUES (${values.map(() => '?')})`).run(values);
    }
    db.exec('UPDATE event_sequence SET seq = seq + 1');
    return (await observe(box.mio, { targets: [{ host: 'opencode', path }], live })).lines;
  }
  const working = { role: 'assistant', finish: 'tool-calls' };
  const call = (place, state) => ({ type: 'tool', tool: 'bash', callID: `c${place}`, state });
  await write(0, { role: 'user' }, { type: 'text', text: 'Migrate everything' });
  for (let place = 1; place <= 5; place++) {
    const input = { command: `make part${place}` };
    const lines = await write(place, working, call(place, { status: 'pending', input: {} }));
    await write(place, working, call(place, { status: 'running', input }));
    await write(
      place,
      working,
      call(place, { status: 'completed', input, metadata: { exit: place % 2 }, output: 'no' }),
    );
    if (place > 1) expect(lines).toBe(1);
  }
  const running = (await storedTurns(box)).at(-1);
  expect(running).toMatchObject({ outcome: 'unfinished', toolCalls: 5, toolErrors: 3 });
  expect(running.steps.map(({ command }) => command)).toEqual([1, 2, 3, 4, 5].map((place) => `make part${place}`));
  await write(6, { role: 'assistant', finish: 'stop' }, { type: 'text', text: 'Migrated.' });
  expect((await storedTurns(box)).at(-1)).toMatchObject({ outcome: 'success', answer: 'Migrated.', toolCalls: 5 });
  expect(await observeOnce(box, { rescan: true })).toMatchObject({ turns: 0 });
});

test('a row updated in place finishes its turn, and only its session is read', async () => {
  const box = sandbox();
  const db = openAsHost(box, install(box, sample('opencode', 'v1-forked.sql')));
  const finish = (reason) =>
    db.exec(`UPDATE message SET data = json_set(data, '$.finish', '${reason}') WHERE id LIKE '%fd7Kn';
      UPDATE event_sequence SET seq = seq + 1 WHERE aggregate_id LIKE '%kBsu'`);
  finish('tool-calls');
  await observeOnce(box);
  expect((await storedTurns(box)).map(({ outcome }) => outcome)).toEqual(['success', 'unfinished']);
  finish('stop');
  expect(await observeOnce(box)).toMatchObject({ lines: 3, outcomes: 1 });
});

test('upgrading OpenCode doubles no turn, and reading leaves its file as it was', async () => {
  const box = sandbox();
  install(box, { ...sample('opencode', 'v1-resumed.sql'), path: '.local/share/opencode/opencode-beta.db' });
  await observeOnce(box);
  const file = install(box, sample('opencode', 'v2-upgraded.sql'));
  const before = readFileSync(file);
  await observeOnce(box);
  expect(await storedTurns(box)).toHaveLength(3);
  expect(readFileSync(file).equals(before)).toBe(true);
});

test('a Hermes turn that compaction carries into a new session stays one turn', async () => {
  const box = sandbox();
  const db = openAsHost(box, install(box, sample('hermes', 'tool-error.sql')));
  db.exec(`INSERT INTO sessions (id, source, parent_session_id, started_at) SELECT 'next', source, id, 1798188005 FROM sessions;
    UPDATE messages SET session_id = 'next' WHERE id > 3`);
  await observeOnce(box);
  expect(await storedTurns(box)).toMatchObject([
    { sessionId: '20261225_084000_fd279e', outcome: 'success', toolCalls: 2 },
  ]);
});

test("a Hermes session's tokens are counted once, and follow its totals", async () => {
  const box = sandbox();
  const db = openAsHost(box, install(box, sample('hermes', 'resumed.sql')));
  const present = db.pragma('table_info(sessions)').map(({ name }) => name);
  for (const column of ['input_tokens', 'cache_read_tokens', 'output_tokens'])
    if (!present.includes(column)) db.exec(`ALTER TABLE sessions ADD COLUMN ${column} INTEGER`);
  for (const input of [100, 300]) {
    db.exec(`UPDATE sessions SET input_tokens = ${input}, cache_read_tokens = 50, output_tokens = 7`);
    await observeOnce(box);
    const turns = await storedTurns(box);
    const total = (side) => turns.reduce((sum, { tokens }) => sum + tokens[side], 0);
    expect([turns.length, total('input'), total('output')]).toEqual([2, input + 50, 7]);
  }
});

test('a locked database warns, holds up no other host, and is read once it is free', async () => {
  const box = sandbox();
  const db = openAsHost(box, install(box, sample('hermes', 'success.sql')));
  install(box, sample('codex', 'success.jsonl'));
  db.exec('BEGIN EXCLUSIVE');
  expect(await observeOnce(box)).toMatchObject({
    outcomes: 1,
    warnings: [{ host: 'hermes', message: expect.stringMatching(/locked/) }],
  });
  db.exec('COMMIT');
  expect(await observeOnce(box)).toMatchObject({ outcomes: 2, warnings: [] });
  expect(hostWarnings(box.mio.store, 'hermes')).toEqual([]);
});

test.skipIf(process.platform === 'win32')('a locked OpenCode database is read through "opencode db"', async () => {
  const box = sandbox();
  const one = sample('opencode', 'v1-success.sql');
  const copy = install(box, { ...one, path: 'copy.db' });
  openAsHost(box, install(box, one)).exec('BEGIN EXCLUSIVE');
  const program = box.write(
    'bin/opencode',
    `#!${process.execPath}
    const [command, sql, ...format] = process.argv.slice(2);
    if (command !== 'db' || format.join() !== '--format,json') process.exit(2);
    console.log(JSON.stringify(new (require('node:sqlite').DatabaseSync)(${JSON.stringify(copy)}).prepare(sql).all()));`,
  );
  chmodSync(program, 0o755);
  const result = await box.invoke('observer.once', {}, { env: { ...box.env, PATH: dirname(program) } });
  expect(result).toMatchObject({ outcomes: 2, warnings: [] });
});

test.each([
  ['opencode', 'v2-success.sql', 'ALTER TABLE session_message RENAME TO entries'],
  ['opencode', 'v2-success.sql', 'DROP TABLE session_part; CREATE TABLE session_part AS SELECT 1'],
  ['opencode', 'v2-success.sql', "UPDATE session_message SET type = 'human' WHERE type = 'user'"],
  [
    'opencode',
    'v2-success.sql',
    "UPDATE session_message SET data = replace(data, '\"text\"', '\"body\"') WHERE type = 'user'",
  ],
  ['hermes', 'success.sql', 'ALTER TABLE messages RENAME TO entries'],
  ['hermes', 'success.sql', "UPDATE messages SET role = 'human' WHERE role = 'user'"],
])('%s %s warns after: %s', async (host, name, change) => {
  const box = sandbox();
  openAsHost(box, install(box, sample(host, name))).exec(change);
  await observeOnce(box);
  expect(worded(hostWarnings(box.mio.store, host))).toMatchObject([{ message: expect.stringMatching(/format/) }]);
});
