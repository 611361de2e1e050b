import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createSandbox, sandbox } from '../../support/sandbox.ts';
import { addNote } from '../recall/history.ts';

const CASES = {
  支付回调需要幂等处理: ['幂等', '回调怎么处理'],
  デプロイの前にキャッシュを消す: ['キャッシュ', 'ｷｬｯｼｭ'],
  '배포하기 전에 캐시를 지운다': ['캐시', '배포', '캐시'.normalize('NFD')],
  'Миграции запускаем вручную': ['миграция', 'МИГРАЦИЮ'],
  'Café Müller liegt an der Straße': ['cafe', 'MULLER', 'strasse', 'café'.normalize('NFD')],
  ต้องล้างแคชก่อน: ['แคช'],
  先调用getUserProfile再渲染: ['getUserProfile', 'get_user_profile', 'user profile', 'getuserprofile'],
  'Raise MAX_RETRY_COUNT for HTTPServer': ['maxRetryCount', 'max-retry-count', 'http server'],
  'The guard is in src/auth/login.ts': ['src/auth/login.ts', 'login.ts', 'src\\auth\\login.ts'],
  'Always pass --force-with-lease': ['--force-with-lease'],
  'Rebuild better-sqlite3 after 1.2.3': ['sqlite', 'better-sqlite3', '1.2.3', 'v1.2.3'],
  "error TS2345: Argument of type 'string'": ['TS2345', '2345'],
  'Reverted in 3f2a9c1d07be44aa90b1': ['3f2a9c1'],
  'We chose normalised invoices': ['choose', 'normalization', 'invoice', 'invioces'],
  'The database is sharded': ['db'],
  'The engine is C++ with the sky': ['c++'],
  'The editor is C# with the sea': ['C#'],
  'Prefer ?? over || 🚀': ['??', '🚀', 'over'],
};

const box = createSandbox();
beforeAll(() => {
  for (const content of Object.keys(CASES)) addNote(box, { content });
});
afterAll(() => box.dispose());

const search = async (query, more) => (await box.invoke('memory.search', { query, ...more })).results;

test.each(Object.entries(CASES).flatMap(([content, queries]) => queries.map((query) => [query, content])))(
  '%s finds "%s" first',
  async (query, content) => {
    expect((await search(query))[0]?.content).toBe(content);
  },
);

test('every start of a word finds it while typing, and only then', async () => {
  for (let length = 4; length <= 'normalised'.length; length++) {
    const results = await search('normalised'.slice(0, length), { prefix: true });
    expect(results.map(({ content }) => content)).toEqual(['We chose normalised invoices']);
  }
  expect((await search('getUserPro', { prefix: true }))[0].content).toContain('getUserProfile');
  expect([await search('norm'), await search('norm ', { prefix: true })]).toEqual([[], []]);
});

test.each([
  ['choose invoi', ['chose', 'invoices']],
  ['幂等', ['幂等']],
  ['cafe', ['Café']],
])('%s highlights %j', async (query, words) => {
  const [{ content, highlights }] = await search(query, { prefix: true, highlight: true });
  expect(highlights.map((range) => content.slice(...range))).toEqual(words);
});

const syntax = fc.constantFrom(
  '"',
  '*',
  '(',
  ')',
  ' AND ',
  ' NOT ',
  'NEAR(',
  ':',
  '^',
  '-',
  '_',
  "'",
  '\0',
  '\\',
  '%',
  '\ud83d',
  ' ',
  '.',
  'terms',
  '\u0301',
  'ﷺ',
  '½',
  '℀',
);
const anyText = fc.string({
  unit: fc.oneof(syntax, fc.string({ unit: 'binary', maxLength: 3 }), fc.string()),
  maxLength: 12,
});

test('no input is a syntax error', async () => {
  await fc.assert(
    fc.asyncProperty(anyText, fc.boolean(), async (query, prefix) => {
      for (const { content, highlights } of await search(query, { prefix, highlight: true })) {
        expect(highlights.every(([start, end]) => start < end && end <= content.length)).toBe(true);
      }
    }),
    { seed: 5, numRuns: 300 },
  );
  expect(await search('word '.repeat(20_000))).toEqual([]);
});

test('any text is found by itself', async () => {
  const own = sandbox();
  await fc.assert(
    fc.asyncProperty(anyText, async (text) => {
      const content = text.toWellFormed().replaceAll('\0', '').trim();
      fc.pre(content !== '');
      const id = addNote(own, { content });
      const { results } = await own.invoke('memory.search', { query: content, limit: 200 });
      expect(results.map((result) => result.id)).toContain(id);
    }),
    { seed: 5, numRuns: 100 },
  );
});

test('the longest note, in one unbroken run of matches, gives a short excerpt', async () => {
  const own = sandbox();
  addNote(own, { content: '支付'.repeat(50_000) });
  const { results } = await own.invoke('memory.search', { query: '支付', highlight: true });
  expect(results[0].content).toHaveLength(600);
});
