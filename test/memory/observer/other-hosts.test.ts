import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { database, iso, read, tick } from './other-hosts.ts';
import { jsonLines, observeOnce, storedTurns } from './samples.ts';

const question = { question: 'Which store?', options: [{ label: 'Redis' }] };
const reply = (text, more) => ({ kind: 'reply', about: 'Which store?', text, ...more });

test('Gemini CLI', async () => {
  const box = sandbox();
  const message = (id, type, content, more) => ({ id, timestamp: iso(), type, content, ...more });
  const call = (name, args, output) => {
    const result = [{ functionResponse: { response: { output } } }];
    return message(name, 'gemini', '', { toolCalls: [{ id: name, name, args, status: 'success', result }] });
  };
  const hint = (text) => ({ text: `User steering update:\n<user_input>\n${text}\n</user_input>\nAdvice.` });
  const records = [
    { sessionId: 'one' },
    message('1', 'user', [{ text: 'Add a cache' }, { text: '\n--- Content from referenced files ---\ncode' }]),
    call('ask_user', { questions: [question] }, '{"answers":{"0":"Redis"}}'),
    call('write_file', { file_path: '/g/plans/cache.md', content: '# Cache reads' }, 'ok'),
    call('exit_plan_mode', {}, 'Plan rejected. User feedback: Writes too\n\nThe plan is stored at: x'),
    message('2', 'user', [hint('Skip the docs'), hint('[Background command completed]'), { functionResponse: {} }]),
    call('invoke_agent', { prompt: 'Look' }, "Subagent 'a' finished.\nTermination Reason: GOAL\nResult:\nTwo callers."),
    message('3', 'gemini', [{ text: 'Hm', thought: true }, { text: 'Added.' }], { model: 'm' }),
    message('4', 'user', [{ text: '<state_snapshot>Redis it is.</state_snapshot>' }]),
    message('5', 'user', 'Remove it'),
    message('6', 'gemini', 'Removed.'),
    { $rewindTo: '5' },
    { $set: { summary: 'Cache work' } },
  ];
  box.write('.gemini/tmp/shop/chats/session-1.jsonl', jsonLines(records));
  const [first, second] = await read(box);
  expect(first).toMatchObject({ prompt: 'Add a cache\n\nSkip the docs', answer: 'Added.', hostTitle: 'Cache work' });
  expect(first.passages.slice(1)).toEqual([
    reply('Redis', { picked: true }),
    { kind: 'plan', text: '# Cache reads', refused: true },
    { kind: 'feedback', about: 'exit_plan_mode', text: 'Writes too' },
    { kind: 'message', text: 'Skip the docs' },
    { kind: 'report', text: 'Two callers.' },
    { kind: 'summary', text: 'Redis it is.' },
  ]);
  expect([first.undone, second.undone]).toEqual([false, true]);
});

test('pi', async () => {
  const box = sandbox();
  const entry = (id, parentId, type, more) => ({ type, id, parentId, timestamp: iso(), ...more });
  const turn = (id, parentId, content) => [
    entry(id, parentId, 'message', { message: { role: 'user', content } }),
    entry(`${id}+`, id, 'message', { message: { role: 'assistant', content: 'Done.', stopReason: 'stop' } }),
  ];
  const records = [
    { type: 'session', id: 'one', cwd: box.project },
    ...turn('a', null, '<skill name="release" location="x">\nBump it.\n</skill>\n\nship the fix'),
    entry('c', 'a+', 'compaction', { summary: 'Shipped.', usage: { input: 7, output: 3 } }),
    ...turn('b', 'c', '<file name="a.ts">\ncode\n</file>\nExplain it'),
  ];
  box.write('.pi/agent/sessions/one.jsonl', jsonLines(records));
  await read(box);
  records.push(...turn('d', 'c', 'Instead'), entry('e', 'd+', 'session_info', { name: 'Release' }));
  box.write('.pi/agent/sessions/one.jsonl', jsonLines(records));
  expect(await read(box)).toMatchObject([
    {
      prompt: '/skill:release ship the fix',
      passages: [{ kind: 'summary', text: 'Shipped.' }],
      tokens: { input: 7, output: 3 },
      hostTitle: 'Release',
      undone: false,
    },
    { prompt: 'Explain it', passages: [{ kind: 'pasted' }], undone: true },
    { prompt: 'Instead', undone: false },
  ]);
});

function openCode(box) {
  const { db, insert } = database(
    box,
    '.local/share/opencode/opencode.db',
    `CREATE TABLE session (id, parent_id, directory, title, revert, time_created, time_updated);
     CREATE TABLE message (id, session_id, time_created, time_updated, data);
     CREATE TABLE part (id INTEGER PRIMARY KEY, message_id, data)`,
  );
  const session = (id, more) => insert('session', { id, time_created: tick(), time_updated: tick(), ...more });
  const message = (session_id, id, data, ...parts) => {
    insert('message', { id, session_id, time_created: tick(), time_updated: tick(), data });
    for (const part of parts) insert('part', { message_id: id, data: part });
  };
  const turn = (owner, text, ...parts) => {
    message(owner, text, { role: 'user' }, { type: 'text', text });
    const data = { role: 'assistant', finish: 'stop', tokens: { input: 10 } };
    message(owner, `${text}+`, data, ...parts, { type: 'text', text: 'Done.' });
  };
  return { db, session, message, turn };
}

test('OpenCode', async () => {
  const box = sandbox();
  const { db, session, message, turn } = openCode(box);
  const tool = (name, state) => ({ type: 'tool', tool: name, callID: name, state: { status: 'completed', ...state } });
  const error = 'The user rejected permission to use this specific tool call with the following feedback: Use pnpm';
  session('one', { title: 'Cache work' });
  turn(
    'one',
    'Body\n\nBase directory for this skill: /skills/cache\nRelative paths in this skill are so.\n\nfor prices',
    tool('question', { input: { questions: [question] }, metadata: { answers: [['On disk']] } }),
    tool('bash', { status: 'error', input: { command: 'npm i' }, error }),
    tool('invalid', { output: 'No such tool' }),
  );
  message(
    'one',
    'summary',
    { role: 'assistant', summary: true, finish: 'stop' },
    { type: 'text', text: 'On disk it is.' },
  );
  session('child', { parent_id: 'one', title: 'Look' });
  turn('child', 'Look around');
  db.close();
  const [first, delegated] = await read(box);
  expect(first).toMatchObject({ prompt: '/cache for prices', hostTitle: 'Cache work', toolErrors: 1 });
  expect(first.passages).toEqual([
    reply('On disk'),
    { kind: 'feedback', about: 'bash', text: 'Use pnpm' },
    { kind: 'summary', text: 'On disk it is.' },
  ]);
  expect(delegated).toMatchObject({ sessionId: 'one', agentId: 'child', tokens: { input: 10 } });
});

test('OpenCode’s undo marks a turn, redo brings it back, and it stays marked once its rows are gone', async () => {
  const box = sandbox();
  const { db, session, turn } = openCode(box);
  const undone = async () => (await read(box)).map((stored) => stored.undone);
  session('one');
  for (const prompt of ['One', 'Two']) turn('one', prompt);
  db.exec(`UPDATE session SET revert = '{"messageID":"Two"}'`);
  expect(await undone()).toEqual([false, true]);
  db.exec('UPDATE session SET revert = NULL');
  expect(await undone()).toEqual([false, false]);
  db.exec("DELETE FROM message WHERE id LIKE 'Two%'");
  turn('one', 'Three');
  db.close();
  expect(await undone()).toEqual([false, true, false]);
});

test('OpenCode’s older files', async () => {
  const box = sandbox();
  const files = {
    'session/p/one': { directory: box.project, title: 'Old work', time: { created: tick(), updated: tick() } },
    'message/one/a': { role: 'user', time: { created: tick() } },
    'message/one/b': { role: 'assistant', finish: 'stop', time: { created: tick() } },
    'part/a/1': { type: 'text', text: 'Round totals' },
    'part/b/1': { type: 'text', text: 'Rounded.' },
  };
  for (const [name, data] of Object.entries(files))
    box.write(`.local/share/opencode/storage/${name}.json`, JSON.stringify(data, null, 2));
  expect(await read(box)).toMatchObject([
    { sessionId: 'one', prompt: 'Round totals', answer: 'Rounded.', outcome: 'success', hostTitle: 'Old work' },
  ]);

  truncateSync(box.write('.local/share/opencode/storage/part/b/0.json', ''), 32 * 2 ** 20 + 1);
  const session = { ...files['session/p/one'], time: { updated: tick() } };
  box.write('.local/share/opencode/storage/session/p/one.json', JSON.stringify(session));
  expect((await observeOnce(box)).warnings).toMatchObject([
    { message: expect.stringMatching(/^0.json has over 32 MB/) },
  ]);
  expect(await storedTurns(box)).toMatchObject([{ answer: 'Rounded.' }]);
});

test('Hermes', async () => {
  const box = sandbox();
  const { db, insert } = database(
    box,
    '.hermes/state.db',
    `CREATE TABLE sessions (id, source, title, model_config, parent_session_id);
     CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role, content, tool_calls, tool_call_id, timestamp,
       active DEFAULT 1, compacted DEFAULT 0)`,
  );
  const row = (role, content, more) =>
    insert('messages', { session_id: 'one', role, content, timestamp: tick(), ...more });
  const tool = (name, input, result, after = '') => {
    row('assistant', '', { tool_calls: [{ id: name, function: { name, arguments: JSON.stringify(input) } }] });
    row('tool', JSON.stringify(result) + after, { tool_call_id: name });
  };
  const turn = (prompt, more) => [row('user', prompt, more), row('assistant', 'Done.', more)];
  insert('sessions', { id: 'one', title: 'Cache work' });
  insert('sessions', { id: 'child', parent_session_id: 'one', model_config: { _delegate_from: 'one' } });
  insert('sessions', { id: 'job', source: 'cron' });
  const request = 'The user has provided the following instruction alongside the skill invocation: for prices';
  row('user', `[IMPORTANT: The user has invoked the "cache" skill.]\n\nBody\n\n${request}`);
  tool('clarify', { question: 'Which store?', choices: ['Redis'] }, { user_response: 'Redis' });
  const steering = '\n\n[OUT-OF-BAND USER MESSAGE]\nSkip the docs\n[/OUT-OF-BAND USER MESSAGE]';
  tool('delegate_task', { goal: 'Look' }, { results: [{ summary: 'Two callers.' }] }, steering);
  turn('Look', { session_id: 'child' });
  row('assistant', 'Added.');
  row('user', '[CONTEXT COMPACTION] Advice.\nRedis it is.');
  turn('[Continuing toward your standing goal]\nGoal: ship');
  turn('Poll CI', { session_id: 'job' });
  turn('Remove it');
  await read(box);
  db.exec('UPDATE messages SET active = 0 WHERE id > (SELECT max(id) - 2 FROM messages)').close();
  const [first, ...rest] = await read(box);
  expect(first).toMatchObject({ prompt: '/cache for prices\n\nSkip the docs', hostTitle: 'Cache work', undone: false });
  expect(first.passages.slice(1)).toEqual([
    reply('Redis', { picked: true }),
    { kind: 'report', about: 'Look', text: 'Two callers.' },
    { kind: 'message', text: 'Skip the docs' },
    { kind: 'summary', text: 'Redis it is.' },
  ]);
  expect(rest).toMatchObject([
    { origin: 'parent-agent', sessionId: 'one' },
    { origin: 'host' },
    { origin: 'schedule' },
    { origin: 'user', undone: true },
  ]);
});

test('WorkBuddy', async () => {
  const box = sandbox();
  const record = (type, more) => ({ type, timestamp: tick(), sessionId: 'one', ...more });
  const ask = (id, content, parentId) => record('message', { id, parentId, role: 'user', content });
  const answer = (id) => record('message', { id, role: 'assistant', content: 'Done.' });
  const records = [
    ask('a', '<system-reminder>Rules</system-reminder><user_query>Add a cache</user_query>'),
    record('function_call', { callId: '1', name: 'AskUserQuestion', arguments: { questions: [question] } }),
    record('function_call_result', { callId: '1', output: ' · Which store? → On disk' }),
    answer('a+'),
    ask('s', '<cb_summary>On disk it is.</cb_summary>'),
    ask('b', '<task-notification><summary>Build ended</summary></task-notification>'),
    answer('b+'),
    ask('c', 'Remove it', 'b+'),
    answer('c+'),
    ask('d', 'Keep it', 'b+'),
    answer('d+'),
    record('ai-title', { aiTitle: 'Cache work' }),
  ];
  box.write('.workbuddy/projects/p/one.jsonl', jsonLines(records));
  box.write('.workbuddy/projects/p/one/subagents/agent-x.jsonl', jsonLines([ask('x', 'Look'), answer('x+')]));
  expect(await read(box)).toMatchObject([
    { hostTitle: 'Cache work', passages: [reply('On disk'), { kind: 'summary', text: 'On disk it is.' }] },
    { origin: 'wake', prompt: 'Build ended' },
    { undone: true },
    { undone: false },
    { origin: 'parent-agent', sessionId: 'one' },
  ]);
});

test('Cursor', async () => {
  const box = sandbox();
  const ask = (text) => ({ role: 'user', message: { content: `<user_query>${text}</user_query>` } });
  const say = (...content) => ({ role: 'assistant', message: { content } });
  const records = [
    ask('Add a cache'),
    say({ text: 'Planned.\n\n[REDACTED]' }, { type: 'tool_use', name: 'CreatePlan', input: { plan: '# Cache reads' } }),
    ask('Briefly inform the user about the task result.'),
    say({ text: 'It built.' }),
  ];
  box.write('.cursor/projects/p/agent-transcripts/one/one.jsonl', jsonLines(records));
  box.write(
    '.cursor/projects/p/agent-transcripts/one/subagents/x.jsonl',
    jsonLines([ask('Look'), say({ text: 'Two.' })]),
  );
  const turns = await read(box);
  expect(Object.fromEntries(turns.map((turn) => [turn.origin, turn]))).toMatchObject({
    user: { answer: 'Planned.', passages: [{ kind: 'plan', text: '# Cache reads' }] },
    wake: { answer: 'It built.' },
    'parent-agent': { sessionId: 'one', answer: 'Two.' },
  });
});
