import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { install, observeOnce, sample, storedTurns } from './samples.ts';

async function turnsOf(host, name) {
  const box = sandbox();
  install(box, sample(host, name));
  await observeOnce(box);
  return storedTurns(box);
}

const having = (kind, text, more) => expect.arrayContaining([expect.objectContaining({ kind, text, ...more })]);
const CHOICE = having('reply', 'Euro', { about: 'Which currency?', picked: true });

test.each([
  ['kimi', 'success.jsonl'],
  ['cline', 'success.json'],
])("%s tells the failure, the edit, the check and the sub-agent's report", async (host, name) => {
  const [turn] = await turnsOf(host, name);
  expect(turn).toMatchObject({
    verification: 'passed',
    files: expect.arrayContaining(['price.js']),
    passages: having('report', 'It has two files.'),
  });
  expect(turn.steps[0]).toMatchObject({ exitCode: 1, error: expect.stringMatching(/^cat: missing.*directory$/s) });
  expect(turn.tokens.output).toBe(30);
});

test('Kimi Code keeps an answer, a refusal, an undo and a summary', async () => {
  expect(await turnsOf('kimi', 'interactive.jsonl')).toMatchObject([
    { passages: CHOICE, undone: false },
    { passages: having('feedback', 'Keep that file'), undone: false },
    { undone: true },
    { undone: false },
    { passages: having('summary', 'The total was fixed and euros were chosen.') },
  ]);
});

test.each([
  ['cline', 'success.json', /"id": ?"[^"]*"/g, '"id":{"toString":1}'],
  ['kimi', 'success.jsonl', /"promptId": ?"[^"]*"|"time": ?\d+/g, '"time":{"toString":1}'],
])('%s is read though a field that goes into a key is an object', async (host, name, field, odd) => {
  const box = sandbox();
  const one = sample(host, name);
  install(box, one, `${one.bytes}`.replace(field, odd));
  expect((await observeOnce(box)).warnings).toEqual([]);
  expect(await storedTurns(box)).toHaveLength(1);
});

test('Cline keeps an answer and a summary, and knows a headless run', async () => {
  const turns = await turnsOf('cline', 'interactive.json');
  expect(turns[0]).toMatchObject({ passages: CHOICE, headless: false });
  expect(turns.at(-1).passages).toEqual(having('summary', expect.stringContaining('## Files')));
  expect(await turnsOf('cline', 'success.json')).toMatchObject([{ headless: true }]);
});
