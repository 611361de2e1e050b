import { appendFileSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { replay } from '../../../core/agents/hosts/vscode/transcripts-log.ts';
import { sandbox } from '../../support/sandbox.ts';
import { install, jsonLines, observeOnce, sample, storedTurns } from './samples.ts';

async function read(box) {
  box.clock.offset = 60_000;
  expect((await observeOnce(box)).warnings).toEqual([]);
  return storedTurns(box);
}

const recordsOf = ({ bytes }) =>
  `${bytes}`
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const undone = (turns) => turns.filter((turn) => turn.undone).map(({ prompt }) => prompt);

const REPLY = { kind: 'reply', about: 'Which database?', text: 'Postgres', picked: true };
const MESSAGE = { kind: 'message', text: 'Also keep the old prices' };
const REPORT = { kind: 'report', about: 'Find the rate', text: 'The rate is set in price.js.' };
const PLAN = { kind: 'plan', text: '1. Add a rates table\n2. Migrate the prices' };

test.each([
  ['copilot', 'success.jsonl', [REPORT]],
  ['copilot', 'interactive.jsonl', [REPLY, MESSAGE]],
  [
    'copilot',
    'after-rewind.jsonl',
    [
      { kind: 'feedback', about: 'bash', text: 'Never touch files in the root' },
      PLAN,
      { kind: 'summary', text: 'Done.' },
    ],
  ],
  ['qwen', 'success.jsonl', [REPORT]],
  ['qwen', 'interactive.jsonl', [REPLY, MESSAGE, { kind: 'answer', text: 'Both are done.' }, PLAN]],
  [
    'vscode',
    'dialogue.jsonl',
    [
      REPLY,
      { kind: 'reply', about: 'Which schema?', text: 'One for each tenant' },
      { kind: 'plan', text: '1. Add a rates table', refused: true },
      { kind: 'feedback', about: 'plan', text: 'Keep the old prices' },
      REPORT,
      { kind: 'summary', text: 'The storage is being set up.' },
    ],
  ],
])('%s %s keeps what else was said', async (host, name, passages) => {
  const box = sandbox();
  install(box, sample(host, name));
  expect((await read(box)).flatMap((turn) => turn.passages).filter(({ kind }) => kind !== 'prompt')).toEqual(passages);
});

test("Copilot's rewind cuts its file, and the turn that is gone is undone", async () => {
  const box = sandbox();
  const file = install(box, sample('copilot', 'before-rewind.jsonl'));
  box.write(join(dirname(file), 'workspace.yaml'), 'name: Storage work\nuser_named: true\n');
  expect(undone(await read(box))).toEqual([]);
  install(box, sample('copilot', 'after-rewind.jsonl'));
  const turns = await read(box);
  expect(undone(turns)).toEqual(['One more thing']);
  expect(turns.map(({ hostTitle }) => hostTitle)).toContain('Storage work');
});

test('a command that Copilot left running gets the exit code that a later call reads', async () => {
  const one = sample('copilot', 'interactive.jsonl');
  const box = sandbox();
  install(box, one, jsonLines(recordsOf(one).filter(({ type }) => type !== 'system.notification')));
  expect((await read(box))[1].steps).toEqual([{ type: 'command', command: 'sleep 1', exitCode: 0 }]);
});

test("Qwen's title, summary, rewind and scheduled prompts", async () => {
  const one = sample('qwen', 'interactive.jsonl');
  const box = sandbox();
  const file = install(box, one);
  await read(box);
  const last = recordsOf(one).findLast(({ type }) => type === 'user');
  const timestamp = recordsOf(one).at(-1).timestamp;
  let { parentUuid } = last;
  function record(uuid, type, text, more) {
    const made = { ...last, uuid, parentUuid, timestamp, type, message: { parts: [{ text }] }, ...more };
    parentUuid = uuid;
    return made;
  }
  const compressedHistory = [
    { parts: [{ text: 'Rates move to a table.\n\nResume the prior task using the summary above.' }] },
  ];
  appendFileSync(
    file,
    jsonLines([
      record('a', 'system', '', { subtype: 'rewind' }),
      record('b', 'user', 'A third way'),
      record('c', 'assistant', 'Done.'),
      record('d', 'system', '', { subtype: 'chat_compression', systemPayload: { compressedHistory } }),
      record('e', 'user', 'Check the deploy', { subtype: 'cron' }),
      record('f', 'assistant', 'It is up.'),
    ]),
  );
  const turns = await read(box);
  const asked = (words) => turns.find(({ prompt }) => prompt === words);
  expect(undone(turns)).toEqual(['Another thing instead']);
  expect(asked('A third way').passages).toEqual([{ kind: 'summary', text: 'Rates move to a table.' }]);
  expect(asked('Check the deploy').origin).toBe('schedule');
  expect(turns.map(({ hostTitle }) => hostTitle)).toContain('Storage work');
});

test("VS Code's restored checkpoints and edited prompts undo turns, and a redo brings them back", async () => {
  const one = sample('vscode', 'dialogue.jsonl');
  const box = sandbox();
  const file = install(box, one);
  expect(undone(await read(box))).toEqual(['One more thing']);
  appendFileSync(file, jsonLines([{ kind: 3, k: ['requests', 3, 'shouldBeRemovedOnSend'] }]));
  expect(undone(await read(box))).toEqual([]);
  const [request] = recordsOf(one)[3].v;
  const edited = { ...request, timestamp: request.timestamp + 1000, message: { text: 'Try another provider' } };
  appendFileSync(file, jsonLines([{ kind: 2, k: ['requests'], i: 2, v: [edited] }]));
  const turns = await read(box);
  expect(undone(turns)).toEqual(['Try the provider', 'One more thing']);
  expect(turns.at(-1).prompt).toBe('Try another provider');
});

test.each([
  { kind: 1, k: ['__proto__', 'polluted'], v: 1 },
  { kind: 1, k: ['constructor', 'prototype', 'polluted'], v: 1 },
  { kind: 1, k: ['requests', 4e9], v: {} },
  { kind: 1, k: ['requests', 'length'], v: -1 },
  { kind: 9, k: ['requests'] },
])("a change that does not fit VS Code's log is reported and has no effect: %j", (change) => {
  expect(replay(jsonLines([{ kind: 0, v: { requests: [] } }, change]))).toEqual({
    state: { requests: [] },
    isWhole: false,
  });
  expect({}.polluted).toBeUndefined();
});

test.each([
  ['size', (file) => truncateSync(file, 128 * 2 ** 20 + 1)],
  ['values', (file) => appendFileSync(file, `{"kind":0,"v":[${'0,'.repeat(1e6)}0]}\n`)],
])('a VS Code session over the limit of %s is named, and what was read of it stays', async (_, enlarge) => {
  const box = sandbox();
  const file = install(box, sample('vscode', 'dialogue.jsonl'));
  const before = await read(box);
  enlarge(file);
  expect((await observeOnce(box)).warnings).toMatchObject([
    { path: file, message: expect.stringContaining('over 128 MB, or a record of over 1,000,000 values') },
  ]);
  expect(await storedTurns(box)).toEqual(before);
});
