import { expect, test } from 'vitest';
import { derivedId } from '../../../core/base/system/ids.ts';
import { sandbox } from '../../support/sandbox.ts';
import { read, rollout, threadId } from './other-hosts.ts';
import { claudeSession, jsonLines } from './samples.ts';

test('wrappers are taken off, and only what a person sends is the user’s', async () => {
  const messages = [
    ['\n# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request:\nShrink it', 'user', 'Shrink it'],
    ['Explain\n## My request:\nthis heading', 'user', 'Explain\n## My request:\nthis heading'],
    ['<heartbeat><instructions>Poll CI</instructions></heartbeat>', 'schedule', 'Poll CI'],
    ['<codex_delegation><input>Check the docs</input></codex_delegation>', 'teammate', 'Check the docs'],
    ['<hook_prompt hook_run_id="1">Run the tests</hook_prompt>', 'host', 'Run the tests'],
  ];
  const box = sandbox();
  const thread = rollout(box, 1);
  for (const [message] of messages) thread.turn(message);
  thread.begin().inject('<subagent_notification>{}</subagent_notification>').ask('And now?').answer();
  thread.begin().inject('<codex_internal_context source="goal"><objective>Ship</objective>').answer().save();
  rollout(box, 2, { source: { subagent: { other: 'guardian' } }, session_id: threadId(1) })
    .turn('Judge this')
    .save();
  rollout(box, 3, { originator: 'codex_sdk_ts', source: 'exec' }).turn('Label this').save();
  const turns = await read(box);
  expect(turns.map(({ origin, prompt }) => [origin, prompt])).toEqual([
    ...messages.map((message) => message.slice(1)),
    ['user', 'And now?'],
    ['host', 'Ship'],
    ['internal', ''],
    ['program', 'Label this'],
  ]);
  expect(turns.map(({ headless }) => headless).slice(-2)).toEqual([false, true]);
});

test.each([{}, { history_mode: 'paginated' }])('replies, plans, reports and names are kept with %o', async (meta) => {
  const box = sandbox();
  box.write('.codex/session_index.jsonl', jsonLines([{ id: threadId(1), thread_name: 'Cache work' }]));
  const questions = [{ id: 'db', question: 'Which store?', options: [{ label: 'Redis' }] }];
  rollout(box, 1, meta)
    .begin()
    .ask('Add a cache')
    .tool('request_user_input', { questions }, { answers: { db: { answers: ['Redis', 'user_note: no cluster'] } } })
    .tool('wait_agent', {}, { status: { one: { completed: 'Two callers.' } } })
    .line('compacted', { message: 'Another language model started to solve this.\nRedis was chosen.' })
    .answer('<proposed_plan># Cache reads</proposed_plan>')
    .save();
  const [turn] = await read(box);
  expect(turn).toMatchObject({ hostTitle: 'Cache work', outcome: 'success' });
  expect((await box.invoke('memory.search', { query: 'cache work', all: true })).results[0].content).toContain(
    'Cache work',
  );
  expect(turn.passages).toEqual([
    { kind: 'reply', about: 'Which store?', text: 'Redis', picked: true },
    { kind: 'reply', about: 'Which store?', text: 'no cluster' },
    { kind: 'report', text: 'Two callers.' },
    { kind: 'summary', text: 'Redis was chosen.' },
    { kind: 'plan', text: '# Cache reads' },
  ]);
});

test('a rollback undoes turns that were stored before it', async () => {
  const box = sandbox();
  const thread = rollout(box, 1).turn('One').turn('Two').turn('Three').save();
  await read(box);
  thread.event('thread_rolled_back', { num_turns: 2 }).turn('Four').save();
  expect((await read(box)).map(({ undone }) => undone)).toEqual([false, true, true, false]);
});

test.each([true, false])('a revert undoes turns of the older file (read before: %s)', async (wasRead) => {
  const box = sandbox();
  const older = rollout(box, 1).turn('One');
  const history_base = { thread_id: threadId(1), end_byte_offset: Buffer.byteLength(jsonLines(older.lines)) };
  older.turn('Two').save();
  if (wasRead) await read(box);
  rollout(box, 1, { history_base }, `_${threadId(2)}`)
    .turn('Three')
    .save();
  expect((await read(box)).map(({ undone }) => undone)).toEqual([false, true, false]);
});

function importedPair(box, { noted = true } = {}) {
  const original = claudeSession(box);
  const records = [{ source_path: original.path, imported_thread_id: threadId(1) }];
  if (noted) box.write('.codex/external_agent_session_imports.json', JSON.stringify({ records }));
  return {
    original: () => original.write(original.turn('Round totals')),
    copy: () => rollout(box, 1).turn('Round totals', 'external-import-turn-1').turn('Go on').save(),
    sessionId: original.id,
  };
}

test.each([
  ['original', 'copy', true],
  ['copy', 'original', true],
  ['original', 'copy', false],
])('an imported session is kept once: %s, then %s, noted: %s', async (first, second, noted) => {
  const box = sandbox();
  const pair = importedPair(box, { noted });
  pair[first]();
  expect((await read(box)).map(({ prompt }) => prompt)).toContain('Round totals');
  pair[second]();
  const turns = await read(box);
  expect(turns.map(({ host, prompt }) => `${host}: ${prompt}`).sort()).toEqual([
    'claude-code: Round totals',
    'codex: Go on',
  ]);
});

test('an import does not bring back a forgotten turn', async () => {
  const box = sandbox();
  const pair = importedPair(box);
  pair.original();
  const [{ id }] = await read(box);
  await box.invoke('data.forget', { ids: [id] });
  pair.copy();
  expect((await read(box)).map(({ prompt }) => prompt)).toEqual(['Go on']);
});

test('imported turns do not overwrite one another, and one that the release stored keeps its id', async () => {
  const box = sandbox();
  rollout(box, 1).turn('Walrus', 'external-import-turn-1').save();
  await read(box);
  const id = derivedId('turn', 'codex', 'external-import-turn-1');
  const { store } = box.mio;
  store.write([], () => [store.run('UPDATE turns SET id = ?', id), store.run('DELETE FROM transcripts')]);
  rollout(box, 2).turn('Otter', 'external-import-turn-1').save();
  expect(await read(box)).toMatchObject([{ id, prompt: 'Walrus' }, { prompt: 'Otter' }]);
});
