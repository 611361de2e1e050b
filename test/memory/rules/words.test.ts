import { expect, test } from 'vitest';
import { typedWords } from '../../../core/agents/turns/typed.ts';
import { contradicts, gistOf, sameness } from '../../../core/memory/rules/words/gist.ts';
import { instructionsIn, instructs, mayTeach, wordingOf } from '../../../core/memory/rules/words/instructions.ts';
import { commandsIn, isRunBy, pathsIn } from '../../../core/memory/rules/words/subjects.ts';

const isStated = (message) => instructionsIn(message).some(({ force }) => force === 'stated');

test.each([
  'From now on, write amounts in cents.',
  'remember that the worker has no network',
  'Never edit vendor/ by hand',
  'no. Don’t ever force-push to release',
  'The lockfile must never be edited by hand.',
  'You rewrote the snapshot. Never do that again.',
  'how many times do I have to say that we indent with tabs?',
  'Can you always sign the tags?',
  'Remember to run the formatter before every commit',
  'Secrets should never be committed',
  '记住金额要用分表示',
  '以后提交信息都用中文',
  '记住，金额一律用分表示',
  'Ab sofort bitte nur noch pnpm verwenden',
  "Désormais, écris les messages d'erreur en anglais",
  '今後はテストを先に書いてください',
])('unmistakable: %s', (message) => expect(isStated(message)).toBe(true));

test.each([
  'never mind the footer',
  'The callback is never called.',
  'Always returns null on Windows',
  'Do you remember which port we chose?',
  'remember when the cart broke last week',
  'Should we always retry from now on?',
  'Always use the cache for now',
  'The banner should read "From now on, shipping is free"',
  'Set the banner to "Good news. From now on shipping is free. Enjoy"',
  '把公告改成“系统已升级。以后请使用新地址登录。谢谢”',
  'Never do that again',
  'run the tests please',
  'Remember to bump the version when you are done',
  'Remember last selected tab after a reload',
  'We are going forward with the migration, start on it',
  'You keep getting the same error',
  'Always show the scrollbar in the sidebar',
  'Always null in production',
  'The modal should never cover the header',
  'Write a post saying that from now on the API needs a key',
  '记住密码功能坏了，修一下',
  '记住用户上次选择的语言',
  '禁止用户重复提交表单',
  '禁止访问 403 是怎么回事',
  '以后要加支付功能，帮我设计一下表结构',
  '以后端返回的字段为准，都改一下',
  '从现在开始计时',
  '千万别忘了提交',
  '以后再说',
  '以后要不要换成 Postgres？',
])('not unmistakable: %s', (message) => expect(isStated(message)).toBe(false));

test.each([
  'Use the second approach',
  'Only run the unit tests',
  'Do not change anything, just review',
  'Follow the plan in PLAN.md',
  '不要停，继续',
  '跑一下测试，不要改代码',
  'No such file or directory',
  'npm warn deprecated left-pad@1: From now on use padStart instead',
  'error TS2322: Type must be a string',
  '报错：禁止访问该资源',
])('no rule, however often it is sent: %s', (prompt) => {
  expect(typedWords({ prompt, passages: [], origin: 'user', agentId: null }).flatMap(instructionsIn)).toEqual([]);
});

test.each([
  'can you review the handlers for not leaking sockets?',
  'could we use the parser from the shared package?',
  'Can you explain why prices are in cents from now on?',
  'Can we always assume that the cart has an owner?',
  'Can we always round up?',
  'Can you always reproduce the crash?',
  'can you keep watching the deploy?',
  'why do you keep opening the lockfile?',
  'can we go through this module together',
  'How many times do I need to retry the upload?',
  "don't we need a lock around the counter",
  "what's the convention for branch names",
  'should the worker always retry',
  'when do we use the replica',
  'in this repo, where is the seed data',
  'quick question: we use redis for sessions',
  'explain why we use two queues',
  'warum nehmen wir immer den alten Port',
  '为什么每次都要重新登录',
  '金额是不是必须用分',
  '常にキャッシュを使いますか',
  'the totals row is only there after reloading',
  'no, it should be the invoice date plus a week',
  "the file now has: // we don't use the cache",
])('no instruction: %s', (message) => expect(instructionsIn(message).filter(instructs)).toEqual([]));

test.each([
  ['ok, can you please always sign the tags?', 'Always sign the tags'],
  ['could we use pnpm from now on?', 'Use pnpm from now on'],
  ['have we not been over this before, the worker has no network', 'The worker has no network'],
  ['I told you never to mock the clock, it hides bugs', 'I told you never to mock the clock, it hides bugs'],
  ['(we use luxon for dates)', 'We use luxon for dates'],
  ['以后都要检查是不是空值', '以后都要检查是不是空值'],
])('%s is worded as: %s', (message, wording) => {
  const found = instructionsIn(message).filter(instructs);
  expect(found.map(({ quote }) => wordingOf(quote))).toEqual([wording]);
});

test.each([
  ['use pnpm, not npm', "don't use npm, we use pnpm", 'same'],
  ['no emojis in commit messages', "please don't put emojis in the commit message", 'same'],
  ['提交信息必须用中文', '提交信息要用中文写', 'same'],
  ['always run the linter before a commit', 'always run the tests before a commit', 'other'],
  ['never push to main', 'always push to develop', 'other'],
  ['never log tokens', 'never log in as root', 'other'],
  ['never commit to main', 'always branch from main before you commit', 'other'],
  ['never push without running the tests', 'always run the tests before you push', 'same'],
  ['always use npm', 'from now on use pnpm instead of npm', 'opposed'],
  ['target develop, not main', 'from now on target main', 'opposed'],
  ['never squash merges', 'always squash merges', 'opposed'],
  ['永远不要压缩提交', '以后都要压缩提交', 'opposed'],
])('%s / %s: %s', (one, other, relation) => {
  const [left, right] = [gistOf(one), gistOf(other)];
  expect(contradicts(left, right) ? 'opposed' : sameness(left, right) > 0 ? 'same' : 'other').toBe(relation);
});

test('a correction is told from a request', () => {
  const corrections = ['no, we use pnpm here', "Don't mock the database", 'I told you to leave it', '不对，应该用分'];
  const others = [
    'no thanks',
    'Add a refund button',
    "no, don't commit yet",
    'notify the team',
    "I don't see the banner",
  ];
  expect([...corrections, ...others].filter(mayTeach)).toEqual(corrections);
});

test('an instruction names its files and commands', () => {
  expect(pathsIn('Leave db/schema.sql, .env and vendor/ alone, e.g. on example.com with Node.js 1.2')).toEqual([
    'db/schema.sql',
    '**/.env',
    'vendor/**',
  ]);
  expect(commandsIn('Run `make check` before you push, with pnpm')).toEqual(['make check', 'pnpm', 'git push']);
  const lines = [
    'cd api && git -C . push -f',
    'CI=1 /usr/bin/git push',
    'echo git push',
    'git commit -m "then; git push"',
  ];
  expect(lines.map((line) => isRunBy(line, 'git push'))).toEqual([true, true, false, false]);
});
