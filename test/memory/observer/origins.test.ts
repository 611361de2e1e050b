import { expect, test } from 'vitest';
import { wakeText } from '../../../core/supervision/wakes/wording.ts';
import { sandbox } from '../../support/sandbox.ts';
import { conversation, found } from './conversation.ts';
import { observeOnce, storedTurns } from './samples.ts';

const wake = wakeText('Job "build" exited.', 'wake_0123456789ab');
const teammate = (words) => `<teammate-message teammate_id="tester">\n${words}\n</teammate-message>`;

test('only what a person sends is the user’s', async () => {
  const messages = [
    ['[Mio] the tray icon is blurry', {}, 'user', '[Mio] the tray icon is blurry'],
    [`${wake}\nwhy did I get this?`, {}, 'user', 'why did I get this?'],
    [teammate('pasted'), { turnOrigin: 'human' }, 'user', teammate('pasted')],
    ['From the editor', { entrypoint: 'claude-vscode', turnOrigin: 'sdk' }, 'user', 'From the editor'],
    [wake, {}, 'wake', ''],
    [`Stop hook feedback:\n${wake}`, {}, 'wake', ''],
    [teammate('{"type":"idle_notification"}'), {}, 'teammate', ''],
    [`Another Claude session sent a message:\n${teammate('All green.')}\n\nAdvice.`, {}, 'teammate', 'All green.'],
    ['Poll the build', { isMeta: true, turnOrigin: 'scheduled' }, 'schedule', 'Poll the build'],
    ['Poll again', { isMeta: true, scheduledTaskId: 'a1' }, 'schedule', 'Poll again'],
    ['Stop hook feedback:\nRun the tests.', {}, 'host', 'Stop hook feedback:\nRun the tests.'],
    ['Keep going', { turnOrigin: 'auto_continuation' }, 'host', 'Keep going'],
    ['Summarise event 1', { entrypoint: 'sdk-py', turnOrigin: 'sdk' }, 'program', 'Summarise event 1'],
  ];
  const box = sandbox();
  const talk = conversation(box);
  for (const [content, more] of messages) talk.ask(content, more).answer('Noted.');
  talk.ask('Operation stopped by hook: busy').turn('Last').save();
  expect(await observeOnce(box)).toMatchObject({ warnings: [] });
  expect((await storedTurns(box)).map(({ origin, prompt }) => [origin, prompt])).toEqual([
    ...messages.map((message) => message.slice(2)),
    ['user', 'Last'],
  ]);
});

test('a run with nobody at the keyboard is marked', async () => {
  const talk = conversation(sandbox()).ask('Scripted', { entrypoint: 'sdk-cli', turnOrigin: 'sdk' }).answer('Done.');
  expect(await talk.ask('Typed', { entrypoint: 'cli' }).read()).toMatchObject([
    { origin: 'user', headless: true },
    { origin: 'user', headless: false },
  ]);
});

test('notices that arrive meanwhile are not the prompt, and an agent’s result is a report', async () => {
  const notice = (summary) =>
    `<task-notification>\n<summary>${summary}</summary>\n<result>Found a leak.</result>\n</task-notification>`;
  const talk = conversation(sandbox()).ask('Review');
  for (const prompt of [notice('Tool "x" completed'), notice('Agent "Audit" completed'), teammate('On it.'), wake]) {
    talk.line({ type: 'attachment', attachment: { type: 'queued_command', prompt } });
  }
  const [turn] = await talk.answer('Done.').read();
  expect(turn.prompt).toBe('Review');
  expect(turn.passages).toEqual([
    { kind: 'report', about: 'Agent "Audit" completed', text: 'Found a leak.' },
    { kind: 'report', about: 'tester', text: 'On it.' },
  ]);
});

test.each(['session', 'copy'])(
  'tokens count once when a side question copies the session (%s first)',
  async (first) => {
    const box = sandbox();
    const usage = (input_tokens, more) => ({ input_tokens, output_tokens: 1, ...more });
    const iterations = [usage(100, { type: 'message' }), usage(5000, { type: 'advisor_message' })];
    const session = conversation(box).ask('Round the totals').answer('Rounded.', usage(100, { iterations }));
    const later = { id: session.id, began: session.now() };
    const copy = conversation(box, { ...later, agentId: 'aside_question-1' });
    for (const line of session.lines) copy.raw({ ...line, isSidechain: true });
    copy.ask('What is half to even?').answer('Ties go to even.', usage(20));
    conversation(box, { ...later, began: later.began + 9000, agentId: 'aprompt_suggestion-1' })
      .ask('Suggest a yak')
      .answer('A yak', usage(3))
      .save();
    await { session, copy }[first].read();
    const turns = await { session: copy, copy: session }[first].read();
    expect(turns.map(({ origin, prompt, tokens }) => [origin, prompt, tokens.input])).toEqual([
      ['user', 'Round the totals', 5100],
      ['parent-agent', 'What is half to even?', 20],
      ['internal', '', 3],
    ]);
    expect(await found(box, 'yak')).toEqual([]);
  },
);
