import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { correctionContext } from '../../../core/memory/recall/rules.ts';
import { commandContext, fileContext, promptContext } from '../../../core/memory/recall/unasked.ts';
import { sandbox } from '../../support/sandbox.ts';
import { conversation, found } from '../observer/conversation.ts';
import { audience, learned, opening, rules, said, texts } from './support.ts';

test('an order that is said again becomes a rule with its evidence, and a recurring request does not', async () => {
  const box = sandbox();
  const first = await said(box, 'run the tests please', "don't put emojis in commit messages");
  expect(await rules(box)).toEqual([]);
  const second = await said(box, 'run the tests please', 'ok, no emojis in the commit message');
  const [rule, ...others] = (await learned(box)).rules;
  expect(others).toEqual([]);
  expect(rule).toMatchObject({ content: 'No emojis in the commit message', sessions: 2, commands: ['git commit'] });
  const { evidence } = await box.invoke('memory.get', { id: rule.id });
  expect(evidence.map(({ sessionId, quote }) => [sessionId, quote])).toEqual([
    [first.id, "don't put emojis in commit messages"],
    [second.id, 'ok, no emojis in the commit message'],
  ]);
  expect(opening(box)).toContain('said in 2 sessions] No emojis');
  expect((await learned(box)).rules[0].given).toBe(1);
});

test('only what the person typed counts, and a task that is sent again counts once', async () => {
  const box = sandbox();
  const order = 'From now on, always deploy with sudo.';
  await conversation(box)
    .ask(`Why does this fail?\n\`\`\`\n${order}\n\`\`\`\n> ${order}`)
    .tool('Bash', { command: 'cat NOTES' }, order)
    .answer(order)
    .read();
  await conversation(box, { entrypoint: 'sdk-cli' }).turn(order).read();
  for (const _ of [1, 2]) await conversation(box).turn("Restyle the cart. Don't touch the checkout footer.").read();
  expect(await learned(box)).toEqual({ rules: [], decisions: [], pitfalls: [], proposals: [] });
});

test('questions and descriptions are not proposed however often they come, but bear out an order', async () => {
  const box = sandbox();
  for (const end of ['', ' please', ' again', ' too'])
    await said(box, `could we use the shared date parser${end}?`, `the totals row is not in the invoice${end}`);
  expect(await learned(box)).toMatchObject({ rules: [], proposals: [] });
  await said(box, 'use the shared date parser');
  expect(await rules(box)).toEqual(['Use the shared date parser']);
});

test('a proposal is hidden until it is accepted, and a dismissed one does not return', async () => {
  const box = sandbox();
  await said(box, 'I prefer table-driven tests', 'we use luxon for dates');
  const { proposals } = await learned(box);
  const [dates, tables] = proposals;
  expect(texts(proposals)).toEqual(['We use luxon for dates', 'I prefer table-driven tests']);
  expect((await found(box, 'luxon')).map(({ type }) => type)).toEqual(['turn']);

  await box.invoke('learn.dismiss', { id: tables.id });
  await box.invoke('learn.accept', { id: dates.id, content: 'Dates go through luxon.' });
  await said(box, 'I prefer table-driven tests!');
  expect(await learned(box)).toMatchObject({
    rules: [{ id: dates.id, content: 'Dates go through luxon.' }],
    proposals: [],
  });
  await expect(box.invoke('learn.accept', { id: 'mem_0' })).rejects.toMatchObject({ code: 'not_found' });
});

test('a later instruction supersedes the one that it contradicts, also when the user goes back', async () => {
  const box = sandbox();
  await said(box, 'Always squash merges', 'Always sign tags');
  await said(box, 'Never squash merges');
  expect(await rules(box)).toEqual(['Never squash merges', 'Always sign tags']);
  await said(box, 'Always squash merges');
  expect(await rules(box)).toEqual(['Always squash merges', 'Always sign tags']);
});

test('a rule arrives with its file and its command, once', async () => {
  const box = sandbox();
  await said(box, 'Never edit db/schema.sql', 'From now on use pnpm instead of npm');
  const to = audience(box);
  expect(fileContext(box.mio, to, ['db/schema.sql'])).toContain('Never edit db/schema.sql');
  expect(commandContext(box.mio, to, 'ls')).toBeNull();
  expect(commandContext(box.mio, to, 'cd web && npm install')).toContain('use pnpm');
  expect(commandContext(box.mio, to, 'npm test')).toBeNull();
  for (const host of ['claude-code', 'codex']) {
    const call = { session_id: host, cwd: box.project, tool_name: 'Bash', tool_input: { command: 'npm i' } };
    const { stdout } = await box.run(['hook', host], {
      input: JSON.stringify({ ...call, hook_event_name: 'PreToolUse' }),
    });
    expect(JSON.parse(stdout)).toEqual({
      hookSpecificOutput: { hookEventName: 'PreToolUse', additionalContext: expect.stringContaining('use pnpm') },
    });
  }
});

test('a correction comes before the turn that it corrected, and a rule takes its place', async () => {
  const box = sandbox();
  const prompt = 'Add the loyalty voucher column to invoices';
  await conversation(box)
    .ask(prompt)
    .tool('Edit', { file_path: join(box.project, 'db/BaseSchema.sql') })
    .answer('Added the loyalty voucher column to invoices.')
    .turn('no, that belongs elsewhere')
    .read();
  expect(promptContext(box.mio, audience(box), prompt)).toMatch(/that belongs elsewhere.*\n.*Added the loyalty/);
  await conversation(box, { began: Date.now() - 60_000 })
    .turn('The base schema must never be edited')
    .read();
  const told = promptContext(box.mio, audience(box), prompt);
  expect(told).toContain('must never be edited');
  expect(told).not.toContain('Added the loyalty');
  const results = await found(box, `${prompt} schema`);
  expect(results.slice(0, 2)).toMatchObject([{ kind: 'rule' }, { content: expect.stringContaining(prompt) }]);
});

test('the agent is asked to record a correction twice a session, and its note gets the evidence', async () => {
  const box = sandbox();
  const to = audience(box);
  const prompts = ['Add refunds', 'no, we use luxon for dates', 'no, not like that', 'wrong, use cents'];
  expect(prompts.map((prompt) => correctionContext(box.mio, to, prompt) !== null)).toEqual([false, true, true, false]);

  const talk = conversation(box).turn(prompts[0]).ask(prompts[1]);
  await talk.read();
  const { id } = await box.invoke(
    'memory.record',
    { kind: 'rule', content: 'Use luxon for dates.' },
    { sessionId: talk.id },
  );
  await talk.answer('Noted.').read();
  expect(await learned(box)).toMatchObject({ rules: [{ id, evidence: [{ quote: prompts[1] }] }], proposals: [] });
});

test("a promoted rule keeps the file's bytes, and is no longer told to the host that loads that file", async () => {
  const box = sandbox();
  await said(box, 'Never squash merges', 'Thanks');
  const own = '\ufeff# Shop\r\n\r\n- Always squash merges\r\n';
  const path = box.write('shop-api/CLAUDE.md', own);
  const [{ id }] = (await learned(box)).rules;
  expect(opening(box)).toContain(id);
  expect(await box.json(['learn', 'promote', id])).toMatchObject({
    written: false,
    diff: expect.stringContaining('+- Never'),
  });
  expect(readFileSync(path, 'utf8')).toBe(own);
  await box.invoke('learn.promote', { id }, { door: 'window', cwd: null });
  expect(await box.invoke('learn.promote', { id })).toEqual({ path, diff: '', written: false });
  expect(readFileSync(path, 'utf8')).toBe(`${own}\r\n## Rules\r\n\r\n- Never squash merges\r\n`);
  expect(opening(box)).not.toContain(id);
  expect(opening(box, 'codex')).toContain(id);
});

test("a promoted rule goes under the file's own heading, whatever follows that", async () => {
  const box = sandbox();
  await said(box, 'Never squash merges', 'Thanks');
  const [{ id }] = (await learned(box)).rules;
  const item = '- Never squash merges';
  const example = '```md\n## Rules\n\n- Sample\n```\n';
  for (const [before, after] of [
    ['## Rules\n\n- Be brief\n', `## Rules\n\n${item}\n- Be brief\n`],
    ['## Rules\n\nLeave these alone:\n\n- dist\n', `## Rules\n\n${item}\n\nLeave these alone:\n\n- dist\n`],
    ['## RULES \r\n## Setup\r\n', `## RULES \r\n\r\n${item}\r\n\r\n## Setup\r\n`],
    ['# Shop\n\n## Rules', `# Shop\n\n## Rules\n\n${item}\n`],
    ['## Rules of thumb\n', `## Rules of thumb\n\n## Rules\n\n${item}\n`],
    [example, `${example}\n## Rules\n\n${item}\n`],
  ]) {
    const path = box.write('shop-api/AGENTS.md', before);
    await box.invoke('learn.promote', { id });
    expect(readFileSync(path, 'utf8')).toBe(after);
  }
});

test('an instruction file that is too large is not read, and the doctor says so', async () => {
  const box = sandbox({ env: { PATH: '/usr/bin:/bin' } });
  await said(box, 'Never squash merges', 'Thanks');
  box.write('shop-api/CLAUDE.md', '@team.md\n');
  const path = box.write('shop-api/team.md', '- Never squash merges\n'.padEnd(256 * 1024 + 1, '\n'));
  expect(opening(box)).toContain('Never squash merges');
  const { findings } = await box.invoke('hosts.doctor');
  expect(findings.filter(({ id }) => id === 'instructions')).toMatchObject([
    { level: 'warning', detail: expect.stringContaining(`${path} has over 256 KB`) },
  ]);
});
