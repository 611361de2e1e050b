import { join } from 'node:path';
import { expect, test } from 'vitest';
import { promptContext } from '../../../core/memory/recall/unasked.ts';
import { sandbox } from '../../support/sandbox.ts';

const MAILPIT = 'In development, Mailpit catches everything outgoing. Homebrew installs it.';
const CUES = [
  'sign-in email never arrives locally',
  'find the magic link',
  'test the invitation flow',
  'preview a password reset message',
  'inbox stays empty on my laptop',
  'configure SMTP for development',
];
const SYMPTOM = 'I typed my address on my laptop and the magic link never arrives';

let sessions = 0;
const told = (box, prompt) =>
  promptContext(box.mio, { host: 'codex', sessionId: `asking-${++sessions}`, cwd: box.project }, prompt);
const cuesOf = async (box, id) => (await box.invoke('memory.get', { id })).note.cues;

test("an agent's cues bring a note to a prompt that has none of its words, and are not themselves said", async () => {
  const box = sandbox();
  const { call } = await box.mcp();
  const { id } = await call('memory_record', { content: MAILPIT });
  expect(told(box, SYMPTOM)).toBeNull();
  expect(await call('memory_record', { content: MAILPIT, cues: CUES })).toMatchObject({ id, duplicate: true });
  expect(told(box, SYMPTOM)).toContain(MAILPIT);
  expect(told(box, SYMPTOM)).not.toContain('magic');
  expect((await call('memory_query', { query: 'magic link' })).results).toMatchObject([{ id, content: MAILPIT }]);
});

test.each([
  ['a question on one of its names', 'what did we decide about Mailpit?', true],
  ['its own words', 'does Mailpit catch outgoing webhooks in development too?', true],
  ['a word that it has in passing', 'Fix the broken Homebrew badge image in the README', false],
  ['the words that open any request', 'add a new test and show me the message', false],
])('a note with cues, on %s', async (_, prompt, arrives) => {
  const box = sandbox();
  await box.invoke('memory.record', { content: MAILPIT, cues: CUES });
  expect(told(box, prompt) !== null).toBe(arrives);
});

test("two short cues in Chinese leave the note's own words their weight", async () => {
  const box = sandbox();
  const content = '订单号有唯一索引，重复提交靠它拦截，不能删除。';
  await box.invoke('memory.record', { content, cues: ['用户被扣款两次', '出现重复记录'] });
  expect(told(box, '订单号的唯一索引能删吗')).toContain(content);
  expect(told(box, '把首页的按钮改成蓝色')).toBeNull();
});

test('the command line sets, shows, replaces and removes cues, and the index follows', async () => {
  const box = sandbox();
  const found = async (query) => (await box.json(['search', query])).results.length;
  const { id } = await box.json(['remember', MAILPIT, '--cue', '收不到邮件', '--cue', 'magic\nlink']);
  expect((await box.run(['show', id])).stdout).toContain('收不到邮件; magic link');
  await box.json(['note', 'edit', id, '--tag', 'dev']);
  expect(await found('邮件')).toBe(1);
  await box.json(['note', 'edit', id, '--cue', 'empty inbox']);
  expect([await found('邮件'), await found('inbox')]).toEqual([0, 1]);
  await box.json(['note', 'edit', id, '--no-cues']);
  expect(await found('inbox')).toBe(0);
});

test('cues pass to a successor that has none, and survive an export', async () => {
  const [box, other] = [sandbox(), sandbox()];
  const old = await box.invoke('memory.record', { content: MAILPIT, cues: CUES });
  const { id } = await box.invoke('memory.record', { content: 'MailHog catches it now', supersedes: old.id });
  const file = join(box.home, 'export.jsonl');
  await box.json(['export', file]);
  await other.json(['import', file]);
  expect(await cuesOf(other, id)).toEqual(CUES);
  expect((await other.json(['search', '--all', 'invitation'])).results[0].id).toBe(id);
});

test('a merge gives the note that stays the cues of all', async () => {
  const box = sandbox();
  const kept = await box.invoke('memory.record', { content: MAILPIT, cues: ['empty inbox'] });
  const other = await box.invoke('memory.record', { content: 'Mailpit takes the mail', cues: ['magic link'] });
  await box.invoke('memory.merge', { ids: [kept.id, other.id] });
  expect(await cuesOf(box, kept.id)).toEqual(['magic link', 'empty inbox']);
  expect((await box.invoke('memory.search', { query: 'magic' })).results).toMatchObject([{ id: kept.id }]);
});

test('cues that are added again and again keep to their limit, the latest staying', async () => {
  const box = sandbox();
  const batch = (name) => Array.from({ length: 60 }, (_, at) => `${name} ${at}`);
  await box.invoke('memory.record', { content: MAILPIT, cues: batch('first') });
  const { id } = await box.invoke('memory.record', { content: MAILPIT, cues: batch('second') });
  expect(await cuesOf(box, id)).toEqual([...batch('first').slice(20), ...batch('second')]);
});
