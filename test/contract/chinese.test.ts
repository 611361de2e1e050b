import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHINESE } from '../../core/contract/chinese.ts';
import { say, word, worded } from '../../core/contract/message.ts';
import { recordEvent } from '../../core/supervision/events/record-event.ts';
import { sandbox } from '../support/sandbox.ts';

/** As the window asks. */
async function inChinese(box, operation, input) {
  return worded(await box.invoke(operation, input, { door: 'window' }, 'unworded'), CHINESE);
}

/** Two English words in a row, outside quotation marks. */
const withEnglish = (texts) => texts.filter((text) => /\b[A-Za-z][a-z]+ [a-z]{2,}\b/.test(text.replace(/“.*?”/g, '')));

test("the doctor and a host's next steps are Chinese for the window, and English for the command line", async () => {
  const box = sandbox();
  box.write(join(box.home, '.codex/config.toml'), '');
  box.write(join(box.home, '.gemini/settings.json'), '{ "hooksConfig": { "enabled": false } }');
  const preview = { host: 'codex', dryRun: true };
  const { message, nextSteps } = await inChinese(box, 'hosts.install', preview);
  expect(message).toBe(`将在 Codex 中安装 Mio。${nextSteps.join('')}`);
  expect((await box.invoke('hosts.install', preview)).message).toMatch(/^Mio would be installed in Codex\. Start/);

  const { findings, hosts } = await inChinese(box, 'hosts.doctor', {});
  expect(findings.map(({ id }) => id)).toContain('gemini:obstacle');
  const told = findings.flatMap(({ title, detail, fix }) => [title, detail, fix ?? '']);
  const states = hosts.flatMap(({ detail, wake }) => [detail, wake.expectation]);
  expect(withEnglish([...nextSteps, ...told, ...states])).toEqual([]);
});

test('an idea is read in either language, whichever it was started in', async () => {
  const box = sandbox();
  await box.invoke('memory.record', { content: '结账用缓存', kind: 'decision' });
  await box.invoke('idea.generate', { goal: '让结账更快', constraints: ['不改数据库'] });
  const { ideas } = await inChinese(box, 'idea.list', {});
  expect(ideas.at(-1).description).toMatch(/^从决定“结账用缓存”\[mem_\w+\]入手。/);
  expect(withEnglish(ideas.flatMap(({ title, description }) => [title, description]))).toEqual([]);
  const [english] = (await box.invoke('idea.list', { strategy: 'scamper' })).ideas;
  expect(english.description).toMatch(/^Start from the decision “结账用缓存” \[mem_\w+\]\. Which/);
  expect(english).not.toHaveProperty('descriptionMessage');
});

test("an event is stored without its secret and read in Chinese, and a job's lines stay as they were", async () => {
  const box = sandbox();
  const text = say('{sourceName} asks to run: {detail}', { sourceName: 'pi', detail: 'DB_PASSWORD=hunter2hunter2 go' });
  const source = { source: 'job', sourceId: 'job_1', sourceName: 'web', projectId: null };
  recordEvent(box.mio, { type: 'warning', ...source, text, data: { lines: ['Cancelled.'], omitted: 2 } });
  const [event] = (await inChinese(box, 'events.list', { all: true })).events;
  expect(event.text).toMatch(/^pi 请求运行：DB_PASSWORD=.* go\nCancelled\.\n…另有 2 行$/);
  expect(JSON.stringify(box.mio.store.all('SELECT * FROM events'))).not.toContain('hunter2');
});

test('an error keeps its message on the way to the window', async () => {
  const error = await inChinese(sandbox(), 'memory.get', { id: 'mem_0' }).catch((thrown) => thrown);
  expect(error.message).toBe('There is no note, turn, fix or session mem_0.');
  expect(word(error.said, CHINESE)).toBe('没有 ID 为 mem_0 的笔记、对话、修复或会话。');
});
