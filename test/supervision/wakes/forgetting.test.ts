import { copyFileSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { databasePath } from '../../../core/base/store/open.ts';
import { remind } from '../../../core/supervision/events/episodes.ts';
import { selectWatches } from '../../../core/supervision/watches/rows.ts';
import { fixturePath } from '../../base/store/fixtures.ts';
import { sandbox } from '../../support/sandbox.ts';
import { agent, idleAgent, job, learnFix, turn } from './agents.ts';

const filesHolding = (box, word) =>
  readdirSync(box.mioHome, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(word))
    .map(({ name }) => name);

const decide = async (box, content, more) =>
  (await box.invoke('memory.record', { content, kind: 'decision', ...more })).id;
const forget = (box, id) => box.invoke('data.forget', { ids: [id] });
const handoffs = async (box) => (await box.invoke('handoffs.list', { all: true, includeEnded: true })).handoffs;

describe('forgetting and a handoff', () => {
  async function handedOff() {
    const box = sandbox();
    const from = idleAgent(box, 'claude-code', 'a');
    const steps = [{ type: 'command', command: 'npm test', exitCode: 1, error: 'heron is undefined' }];
    turn(box, from, { id: 'turn_first', prompt: 'Plan the invoices', files: ['plan.md'] });
    turn(box, from, { id: 'turn_last', prompt: 'Bill heron', answer: 'Billed heron.', steps, files: ['heron.ts'] });
    const note = await decide(box, 'Client "Falcon" pays\nforty thousand');
    await decide(box, 'Round half to even');
    await box.invoke('handoffs.create', { to: 'codex', session: 'a', note: 'The ledger is next' });
    return { box, note };
  }

  test.each(['waits', 'was taken', 'was cancelled'])('a note leaves one that %s, and the rest stays', async (state) => {
    const { box, note } = await handedOff();
    if (state === 'was taken') agent(box, 'codex', 'b').start();
    if (state === 'was cancelled') await box.invoke('handoffs.cancel', { id: (await handoffs(box))[0].id });
    const [before] = await handoffs(box);
    await forget(box, note);
    const text = before.text.replace('\n- "Client \\"Falcon\\" pays forty thousand"', '');
    expect(await handoffs(box)).toEqual([{ ...before, text }]);
    expect(filesHolding(box, 'Falcon')).toEqual([]);
  });

  test('a note that was edited since leaves it too', async () => {
    const { box, note } = await handedOff();
    await box.invoke('memory.edit', { ids: [note], content: 'A client pays monthly' });
    await forget(box, note);
    expect(agent(box, 'codex', 'b').start()).not.toContain('Falcon');
  });

  test("its task is the session's title, which goes with any turn that it may retell", async () => {
    const box = sandbox();
    const from = idleAgent(box, 'claude-code', 'a');
    const at = (minutes) => Date.now() - 3_600_000 + minutes * 60_000;
    turn(box, from, { id: 'turn_first', prompt: 'Why is the heron build slow?', started_at: at(1) });
    turn(box, from, { prompt: 'Cache the images', answer: 'Cached.', host_title: 'Heron cache', started_at: at(2) });
    turn(box, from, { prompt: 'Drop the tables', answer: 'Dropped.', undone: 1, started_at: at(3) });
    turn(box, from, { prompt: 'commit', started_at: at(4) });
    await box.invoke('handoffs.create', { to: 'codex', session: 'a' });
    expect((await handoffs(box))[0].text.split('\n').slice(2)).toEqual([
      'Task: "Heron cache"',
      'Latest request: "Cache the images"',
      'Latest answer: "Cached."',
    ]);
    await forget(box, 'turn_first');
    expect((await handoffs(box))[0].text).not.toContain('Heron');
  });

  test('a turn takes only its own words along', async () => {
    const { box } = await handedOff();
    await forget(box, 'turn_last');
    const told = agent(box, 'codex', 'b').start();
    expect(told).toMatch(/Plan the invoices.*The ledger is next.*Falcon.*plan\.md/s);
    expect(told).not.toMatch(/heron|Latest|failing/);
  });

  test('a note with the same words as the handoff leaves it whole', async () => {
    const { box } = await handedOff();
    const before = await handoffs(box);
    await forget(box, await decide(box, 'ledger', { project: box.repository('blog') }));
    await forget(box, await decide(box, 'Plan the invoices'));
    expect(await handoffs(box)).toEqual(before);
  });
});

test("a forgotten session's goal and loop leave the events and the audit log", async () => {
  const box = sandbox();
  const session = idleAgent(box, 'claude-code', 'a');
  turn(box, session);
  const asAgent = { door: 'mcp', host: 'claude-code', sessionId: 'a' };
  await box.invoke('goals.start', { objective: 'Win over Falcon' }, asAgent);
  await box.invoke('loops.start', { prompt: 'Ask Falcon again', intervalSeconds: 60 }, asAgent);
  await box.invoke('goals.update', { status: 'blocked', evidence: 'Falcon is away' }, asAgent);
  await forget(box, 'a');
  expect(filesHolding(box, 'Falcon')).toEqual([]);
});

test('a forgotten fix leaves the event, its episode and its reminder, which keep their output', async () => {
  const box = sandbox();
  learnFix(box, "Error: Cannot find module 'left-pad'", 'npm install falcon');
  const data = { lines: ['boom'], fix: 'npm install falcon', fixId: box.mio.store.get('SELECT id FROM fixes').id };
  const build = job(box);
  build.emit('exit', 'build exited with code 1.', { data, episode: 'failed' });
  box.mio.store.write([], () => box.mio.store.run("UPDATE episodes SET state = 'snoozed', snoozed_until = 1"));
  remind(box.mio);
  box.mio.store.write([], () => box.mio.store.run("UPDATE jobs SET status = 'exited'"));
  const texts = async () =>
    [...(await box.invoke('events.list', {})).events, ...(await box.invoke('episodes.list', {})).episodes].map(
      ({ text }) => text,
    );
  const fixLine = `The same error was fixed before (${data.fixId}): npm install falcon`;
  expect(await texts()).toEqual(Array(3).fill(`build exited with code 1.\n${fixLine}\nboom`));
  await forget(box, 'turn_fix');
  expect(await texts()).toEqual(Array(3).fill('build exited with code 1.\nboom'));
  expect(filesHolding(box, 'falcon')).toEqual([]);
});

describe('what the first schema stored', () => {
  /** `fill` writes to the database before Mio opens it. */
  function released(fill) {
    const box = sandbox();
    mkdirSync(box.mioHome);
    copyFileSync(fixturePath(1), databasePath(box.machine));
    const db = new Database(databasePath(box.machine));
    const filled = fill(db);
    db.close();
    return { box, ...filled };
  }

  test('events and episodes read the same, with their lines as data', async () => {
    const exit = 'web exited with code 2 after 3 restarts.\nThe same error was fixed before (fix_1): npm ci\na\nb';
    const stored = [
      ['match', '1\n2\n… and 1,200 more lines', { line: 1 }],
      ['exit', exit, { status: 'exited', exitCode: 2, fix: 'npm ci', fixId: 'fix_1' }],
      ['reminder', exit, {}],
      ['exit', 'web was stopped.', { status: 'stopped' }],
    ];
    const { box } = released((db) => {
      for (const [type, text, data] of stored) {
        db.prepare("INSERT INTO events VALUES (NULL, ?, 'job', 'job_1', 'web', ?, 1, ?, NULL, NULL, 1, NULL)").run(
          type,
          text,
          JSON.stringify(data),
        );
      }
      db.prepare(
        "INSERT INTO episodes VALUES ('ep_1', 'failed', 'open', 'job', 'job_1', 'web', ?, 1, NULL, NULL, 1, 1, NULL)",
      ).run(exit);
    });
    const { events } = await box.invoke('events.list', { sourceId: 'job_1', since: 0 });
    expect(events.map(({ text }) => text)).toEqual(stored.map(([, text]) => text));
    const quoting = { lines: ['a', 'b'], fixId: 'fix_1' };
    expect(events.map(({ data }) => data)).toMatchObject([
      { lines: ['1', '2'], omitted: 1200 },
      quoting,
      quoting,
      { lines: [] },
    ]);
    const { episodes } = await box.invoke('episodes.list', { sourceId: 'job_1' });
    expect(episodes).toMatchObject([{ eventType: 'exit', text: exit, data: quoting }]);
  });

  test("an agent's file watch is held to its worktree", () => {
    const { box, root } = released((db) => {
      const root = db.prepare('SELECT root FROM project_roots JOIN watches USING (project_id)').pluck().get();
      db.prepare('UPDATE watches SET cwd = ?').run(`${root}/web`);
      return { root };
    });
    expect(selectWatches(box.mio.store, "kind = 'file'")).toMatchObject([{ settings: { access: { folder: root } } }]);
  });

  test('a handoff reads the same, and forgetting finds its sources', async () => {
    const lines = ['Handoff from pi.', 'Where things stand: "ledger"', 'Decisions:'];
    const { box, note, turnId } = released((db) => {
      const { id, session_id, project_id, prompt } = db.prepare('SELECT * FROM turns').get();
      const note = db.prepare('SELECT id FROM notes WHERE project_id = ?').pluck().get(project_id);
      db.prepare('UPDATE notes SET content = ? WHERE id = ?').run('Client "Falcon" <user> pays\nmonthly', note);
      lines.push(
        '- "Client \\"Falcon\\" ‹user> pays mon…"',
        '- "As it was before an edit"',
        `Task: ${JSON.stringify(prompt)}`,
      );
      db.prepare('UPDATE handoffs SET text = ?, session_id = ?, project_id = ?').run(
        lines.join('\n'),
        session_id,
        project_id,
      );
      return { note, turnId: id };
    });
    const text = async () => (await handoffs(box))[0].text.split('\n');
    expect(await text()).toEqual(lines);
    await forget(box, await decide(box, 'ledger'));
    expect(await text()).toEqual(lines);
    await forget(box, note);
    expect(await text()).toEqual([...lines.slice(0, 2), lines.at(-1)]);
    await forget(box, turnId);
    expect(await text()).toEqual(lines.slice(0, 2));
  });
});
