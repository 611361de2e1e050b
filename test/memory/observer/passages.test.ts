import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeSession } from '../../../core/agents/turns/sessions.ts';
import { typedWords } from '../../../core/agents/turns/typed.ts';
import { passagesOf } from '../../../core/contract/passages.ts';
import { promptContext } from '../../../core/memory/recall/unasked.ts';
import { sandbox } from '../../support/sandbox.ts';
import { conversation, found, refusal } from './conversation.ts';
import { observeOnce, storedTurns } from './samples.ts';

const SECRET = `ghp_${'a1B2'.repeat(9)}`;
const said = (turn) => passagesOf(turn).map(({ kind, text }) => `${kind}: ${text}`);

describe('what the user said', () => {
  test('answers, feedback and messages are kept in order, and only typed words count as theirs', async () => {
    const box = sandbox();
    const questions = [{ options: [{ label: 'Valkey' }] }, { options: [{ label: 'An hour' }] }];
    const answers = 'User has answered your questions: "Which store?"="Valkey", "How long?"="a "day", at most".';
    const [turn] = await conversation(box)
      .ask(
        '<system-reminder>Be brief.</system-reminder>Add a cache <pasted_content id="1">HIT 3%</pasted_content id="1">',
      )
      .tool('AskUserQuestion', { questions }, `${answers} You can now continue with the user's answers in mind.`)
      .tool('Edit', { file_path: 'a.js' }, refusal('never use lodash'), { failed: true })
      .tool('AskUserQuestion', { questions }, refusal('The user wants to clarify these questions.'), { failed: true })
      .queue('enqueue', 'podman is missing here')
      .queue('enqueue', '{"task_id":"b1"}')
      .queue('remove')
      .answer('The cache is in.')
      .read();
    expect(turn).toMatchObject({ title: 'Add a cache', prompt: 'Add a cache\n\nHIT 3%\n\npodman is missing here' });
    expect(turn.passages).toEqual([
      { kind: 'prompt', text: 'Add a cache' },
      { kind: 'pasted', text: 'HIT 3%' },
      { kind: 'reply', about: 'Which store?', text: 'Valkey', picked: true },
      { kind: 'reply', about: 'How long?', text: 'a "day", at most' },
      { kind: 'feedback', about: 'Edit', text: 'never use lodash' },
      { kind: 'message', text: 'podman is missing here' },
    ]);
    expect(typedWords(turn)).toEqual(['Add a cache', 'a "day", at most', 'never use lodash', 'podman is missing here']);
  });

  test('a queued message is kept once, wherever it ends up', async () => {
    const talk = conversation(sandbox()).queue('enqueue', 'First').queue('dequeue').ask('First');
    talk.queue('enqueue', 'Second').tool('Read', {}).queue('remove').queue('dequeue').ask('Second');
    await talk.read();
    talk.queue('enqueue', 'Taken back').queue('popAll').queue('enqueue', 'Steer').queue('remove');
    talk.line({ type: 'attachment', attachment: { type: 'queued_command', prompt: 'Steer' } }).answer('Done.');
    expect((await talk.read()).map(({ prompt }) => prompt)).toEqual(['First', 'Second\n\nSteer']);
  });

  test('the request after a long paste is found', async () => {
    const box = sandbox();
    const [turn] = await conversation(box)
      .turn(`${'noise line\n'.repeat(20_000)}${SECRET} why the narwhal?`)
      .read();
    expect(turn.prompt).toHaveLength(16_000);
    expect(JSON.stringify(turn)).not.toContain(SECRET);
    expect(await found(box, 'narwhal')).toMatchObject([{ content: expect.stringContaining('why the narwhal?') }]);
  });

  test.each([
    ['Always run the linter', 'Always run the linter'],
    ['Fix this:\n```\nAlways use tabs\n```\nand never push', 'Fix this:\n\nand never push'],
    ['A reviewer wrote:\n\nNever return null here.', 'A reviewer wrote:'],
    ['Two things:\n\n- no emoji\n- short commits', 'Two things:\n\n- no emoji\n- short commits'],
    ['it broke\nTypeError: never call this\n    at x (a.js:1)\n\nuse pnpm', 'it broke\n\nuse pnpm'],
    ['# Style\n\nAlways use tabs.', undefined],
  ])('the typed part of %j', (prompt, typed) => {
    expect(typedWords({ origin: 'user', agentId: null, prompt, answer: '', passages: [] })[0]).toBe(typed);
  });
});

describe('what the agent concluded', () => {
  function review(box) {
    const retrieved =
      '<task_type>local_agent</task_type>\n<status>completed</status>\n<output>\n[Tool: Read] {}\n\n--- RESULT ---\nThe index is unused.\n</output>';
    return conversation(box)
      .ask('Why is checkout flaky?')
      .explain('Let me read the cart module.')
      .tool('Read', {}, 'whole output')
      .tool('Task', { description: 'Look' }, `The semaphore leaks ${SECRET}\nagentId: a1 (for resuming)`)
      .tool('Task', { description: 'Later' }, 'Async agent launched successfully.\nagentId: a2')
      .tool('TaskOutput', {}, retrieved)
      .tool(
        'TaskOutput',
        {},
        '<task_type>local_bash</task_type>\n<status>completed</status>\n<output>whole output</output>',
      )
      .explain('The heartbeat resets the cart. Let me fix it.')
      .tool('ExitPlanMode', { plan: '# Drop the timer' }, refusal('keep it'), { failed: true })
      .tool('ExitPlanMode', {}, 'User has approved your plan.', { toolUseResult: { plan: '# Guard the quokka timer' } })
      .compact('The watchdog stays.')
      .answer('It refunds twice.')
      .ask('Stop hook feedback:\nAnything open?', { isMeta: true })
      .answer('Nothing open.');
  }

  test('is kept by kind, without announcements, outputs or secrets', async () => {
    const box = sandbox();
    const [turn] = await review(box).read();
    expect(said(turn)).toEqual([
      'prompt: Why is checkout flaky?',
      expect.stringMatching(/^report: The semaphore leaks \[REDACTED[^\n]*$/i),
      'report: The index is unused.',
      'explanation: The heartbeat resets the cart. Let me fix it.',
      'plan: # Drop the timer',
      'feedback: keep it',
      'plan: # Guard the quokka timer',
      'summary: The watchdog stays.',
      'answer: It refunds twice.',
      'answer: Nothing open.',
    ]);
    expect((await found(box, 'quokka'))[0].content).toContain('· plan: # Guard the quokka timer');
    expect((await found(box, 'drop'))[0].content).toContain('· plan, not approved: # Drop the timer');
  });

  test('is shown by every door, and survives an export', async () => {
    const [box, other] = [sandbox(), sandbox()];
    const [turn] = await review(box).raw({ type: 'ai-title', aiTitle: 'Checkout race' }).read();
    expect((await box.run(['show', turn.id])).stdout).toMatch(/Checkout race.*\[Feedback: ExitPlanMode\]\n> keep it/s);
    expect((await (await box.mcp()).call('memory_get', { id: turn.id })).turn.passages).toEqual(turn.passages);
    await other.invoke(
      'data.import',
      await box.invoke('data.export', { path: join(box.home, 'all.jsonl') }).then(({ path }) => ({ path })),
    );
    expect(await storedTurns(other)).toMatchObject([{ passages: turn.passages, hostTitle: 'Checkout race' }]);
    expect(await found(other, 'watchdog')).toHaveLength(1);
  });

  test('an endless turn stays bounded, and gives up the user’s words last', async () => {
    const box = sandbox();
    const talk = conversation(box)
      .ask('Migrate')
      .tool('Bash', { command: 'x' }, refusal('not on Fridays'), { failed: true });
    for (let step = 0; step < 300; step++)
      talk.explain(`Table ${step} is odd. ${'More. '.repeat(400)}`).tool('Read', {});
    const [turn] = await talk.read();
    expect(JSON.stringify(turn.passages).length).toBeLessThan(170_000);
    expect(turn.passages[0]).toMatchObject({ text: 'not on Fridays' });
    const client = await box.mcp();
    const first = await client.call('memory_get', { id: turn.id });
    const second = await client.call('memory_get', { id: turn.id, offset: first.nextOffset });
    expect([...first.turn.passages, ...second.turn.passages]).toEqual(turn.passages.slice(0, second.nextOffset));
  });

  test('a plan that opens a session names its turn, and is not the user’s words', async () => {
    const advice = 'If you need specific details from before exiting plan mode, read the full transcript at: /x';
    const plan = '# Plan: Cache tariffs\n\nAlways expire them.';
    const [turn] = await conversation(sandbox()).turn(`Implement the following plan:\n\n${plan}\n\n${advice}`).read();
    expect(turn).toMatchObject({ title: 'Cache tariffs', prompt: plan, origin: 'user' });
    expect(said(turn)).toEqual([`plan: ${plan}`, 'answer: Done.']);
    expect(typedWords(turn)).toEqual([]);
  });

  test('a session that opens with a summary keeps the work that follows', async () => {
    const box = sandbox();
    conversation(box).compact('The watchdog stays.').answer('Backfilled.').save();
    expect(await observeOnce(box)).toMatchObject({ warnings: [] });
    expect(await storedTurns(box)).toMatchObject([{ origin: 'host', answer: 'Backfilled.' }]);
  });
});

describe("the host's title", () => {
  test('the latest stands, and the user’s above all', async () => {
    const box = sandbox();
    const talk = conversation(box).raw({ type: 'ai-title', aiTitle: 'Early' }).turn('One');
    const title = async (line) =>
      (await talk.turn('More').raw(line).read()) && describeSession(box.mio.store, talk.id).title;
    expect(await title({ type: 'tag' })).toBe('Early');
    expect(await title({ type: 'ai-title', aiTitle: 'Later' })).toBe('Later');
    expect(await title({ type: 'tag' })).toBe('Later');
    expect(await title({ type: 'custom-title', customTitle: 'Zeppelin' })).toBe('Zeppelin');
    expect(await title({ type: 'ai-title', aiTitle: 'Last' })).toBe('Zeppelin');
    expect(await found(box, 'zeppelin')).toHaveLength(1);
  });

  test('a summary titles the turn that it names, and never this session for another', async () => {
    const talk = conversation(sandbox()).raw({ type: 'summary', summary: 'Elsewhere', leafUuid: 'other' }).turn('One');
    const leafUuid = talk.last;
    await talk.turn('Two').read();
    const turns = await talk.raw({ type: 'summary', summary: 'Here', leafUuid }).read();
    expect(turns.map(({ hostTitle }) => hostTitle)).toEqual(['Here', null]);
  });
});

describe('what retells a missing turn', () => {
  const retold = (talk) =>
    talk
      .turn('Buy the walrus firm')
      .turn('Go on')
      .compact('A walrus is bought.')
      .raw({ type: 'ai-title', aiTitle: 'Walrus deal' });

  test('goes when the turn is forgotten, and does not come back', async () => {
    const box = sandbox();
    const talk = retold(conversation(box).turn('Hello'));
    const turns = await talk.read();
    await box.invoke('data.forget', { ids: [turns[1].id] });
    expect(JSON.stringify(await storedTurns(box))).not.toMatch(/walrus/i);
    await talk.turn('More').compact('Still the walrus.').read();
    await observeOnce(box, { rescan: true });
    expect(JSON.stringify(await storedTurns(box))).not.toMatch(/walrus/i);
    expect(await found(box, 'walrus')).toEqual([]);
  });

  test('waits while a setting keeps the turn out', async () => {
    const box = sandbox();
    const talk = conversation(box).ask('The old walrus', { timestamp: new Date(Date.now() - 9e8).toISOString() });
    await box.invoke('settings.update', { historyDays: 5 });
    expect(await talk.turn('Go on').compact('A walrus.').read()).toMatchObject([{ passages: [] }]);
    await box.invoke('settings.update', { historyDays: null });
    expect((await talk.read())[1].passages).toEqual([{ kind: 'summary', text: 'A walrus.' }]);
  });
});

test('a turn that is about a word ranks above one whose report only touches on it', async () => {
  const box = sandbox();
  const filler = Array.from({ length: 400 }, (_, at) => `word${at}`).join(' ');
  conversation(box).ask('Fix the quokka ledger').tool('Task', {}, filler).answer('Fixed.').save();
  await conversation(box).ask('Audit the shop').tool('Task', {}, `${filler} quokka`).answer('Audited.').read();
  expect((await found(box, 'quokka')).map(({ content }) => content.split('\n')[0])).toEqual([
    'Fix the quokka ledger',
    'Audit the shop',
  ]);
});

test('a slash command recalls by its arguments, not by its name', async () => {
  const box = sandbox();
  await conversation(box).turn('/triage-backlog memcached tariff expiry', 'Triaged the backlog.').read();
  const told = (prompt) => promptContext(box.mio, { host: 'claude-code', sessionId: prompt, cwd: box.project }, prompt);
  expect(told('/triage-backlog')).toBeNull();
  expect(told('/triage-backlog memcached tariff expiry')).toContain('earlier turn');
});
