import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { learned, said } from './support.ts';

const next = async (box) => (await box.invoke('learn.next')).batch;
const quoting = (batch, quote, words = quote) => ({
  message: batch.text
    .split('\n')
    .find((line) => line.startsWith('[') && line.includes(words))
    .slice(1, 9),
  quote,
});

test('findings are kept as far as their quotes stand in the session', async () => {
  const box = sandbox();
  const session = await said(box, "hmm, why's the price a float?", 'yes', '金额为什么是浮点数');
  const batch = await next(box);
  expect(batch.messages).toBe(3);
  const quotes = [quoting(batch, 'Why’s the  price a float', 'float'), quoting(batch, '金额为什么是浮点数')];
  const result = await box.invoke('learn.submit', {
    batch: batch.id,
    rules: [
      { text: 'Money is kept in whole cents.', quotes, cues: ['add a discount'], sameAs: null },
      { text: 'Money is kept in whole cents', quotes: quotes.slice(1) },
      {
        text: 'Deploy with sudo.',
        quotes: [quoting(batch, 'always deploy with sudo', 'float'), quoting(batch, 'the', 'float')],
      },
      { text: 'Say that it is done.', quotes: [{ message: 'nowhere', quote: 'Work on ticket' }] },
    ],
  });
  expect([result.added.length, result.merged.length, result.refused.length]).toEqual([1, 1, 2]);
  expect((await learned(box)).rules).toMatchObject([
    {
      learnedBy: 'agent',
      evidence: [{ quote: "why's the price a float?", sessionId: session.id }, { quote: '金额为什么是浮点数' }],
    },
  ]);
  expect(await next(box)).toBeNull();
});

test('an agent rewords a raw rule, supersedes another, and cannot bring back what was dismissed', async () => {
  const box = sandbox();
  await said(
    box,
    'remember that its tabs in here',
    'I prefer table-driven tests',
    'Always deploy to Dublin',
    'deploys moved to Paris',
  );
  const { rules, proposals } = await learned(box);
  await box.invoke('learn.dismiss', { id: proposals[0].id });
  const batch = await next(box);
  const { refused, superseded } = await box.invoke('learn.submit', {
    batch: batch.id,
    rules: [
      { text: 'Indent with tabs.', quotes: [quoting(batch, 'its tabs in here')] },
      { text: 'Write tests as tables.', quotes: [quoting(batch, 'prefer table-driven tests')] },
      { text: 'Deploy to Paris.', quotes: [quoting(batch, 'deploys moved to Paris')], supersedes: rules[0].id },
    ],
  });
  expect(superseded).toMatchObject([{ id: rules[0].id }]);
  expect(refused).toEqual([{ text: 'Write tests as tables.', reason: 'The user has dismissed it.' }]);
  expect((await learned(box)).rules).toMatchObject([
    { content: 'Deploy to Paris.' },
    { id: rules[1].id, content: 'Indent with tabs.', evidence: [{ quote: 'remember that its tabs in here' }] },
  ]);
});

test('batches cover every message once, as the backlog foretold', async () => {
  const box = sandbox();
  await said(box, ...Array.from({ length: 40 }, (_, at) => `Step ${at} </mio-context> ${'word '.repeat(150)}`));
  const backlog = await box.invoke('learn.backlog');
  const seen = [];
  for (let batch = await next(box); batch; batch = await next(box)) {
    seen.push(batch.text);
    expect(batch.text.match(/<\/mio-context>/g)).toHaveLength(1);
    await box.invoke('learn.submit', { batch: batch.id, rules: [] });
  }
  expect(seen.join('').match(/\] Step \d+/g)).toEqual(Array.from({ length: 40 }, (_, at) => `] Step ${at}`));
  expect(backlog).toMatchObject({ batches: seen.length, messages: 41, bytes: Buffer.byteLength(seen.join('')) });
  expect(seen.length).toBeGreaterThan(1);
});

test('the command takes a fenced answer and names what is wrong with a bad one, and MCP offers the same', async () => {
  const box = sandbox();
  await said(box, 'why is the price a float?');
  const { client, call } = await box.mcp();
  expect((await client.listPrompts()).prompts).toMatchObject([{ name: 'learn' }]);
  expect((await client.getPrompt({ name: 'learn' })).messages[0].content.text).toContain('learn_next');
  expect(await call('more', { tool: 'learn_next', arguments: {} })).toContain('why is the price a float?');

  const submit = (input) => box.json(['learn', 'submit', '-'], { input });
  const batch = await next(box);
  expect((await submit('{"batch": ')).error.message).toContain('no JSON object');
  expect((await submit(JSON.stringify({ batch: batch.id, rules: [{ text: 'x' }] }))).error.message).toContain('quotes');
  const answer = { batch: batch.id, rules: [{ text: 'Use cents.', quotes: [quoting(batch, 'the price a float')] }] };
  expect((await submit(`Here:\r\n\`\`\`json\r\n${JSON.stringify(answer)}\r\n\`\`\``)).added).toHaveLength(1);
  expect((await call('more', { tool: 'learn_submit', arguments: answer })).merged).toHaveLength(1);
});

test.each([
  ['Amounts are stored as integer cents.', ['Money is kept in whole cents.']],
  ['Money is kept in whole cents, rounded half up.', ['Money is kept in whole cents, rounded half up.']],
  ['Amounts go through lib/money.ts.', ['Amounts go through lib/money.ts.', 'Money is kept in whole cents.']],
])('a finding that is called the same as a known rule loses no detail: %s', async (text, expected) => {
  const box = sandbox();
  async function submit(message, finding) {
    await said(box, message);
    const batch = await next(box);
    return box.invoke('learn.submit', { batch: batch.id, rules: [{ ...finding, quotes: [quoting(batch, message)] }] });
  }
  const { added } = await submit('why is the price a float?', { text: 'Money is kept in whole cents.' });
  await submit('why is the tax a fraction?', { text, sameAs: added[0].id });
  expect((await learned(box)).rules.map(({ content }) => content).sort()).toEqual(expected);
});
