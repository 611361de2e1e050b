import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SimilarTexts } from '../../../core/manage/insights/similar-texts.ts';
import { sayTheSame, statementReader } from '../../../core/manage/insights/statement.ts';
import { sandbox } from '../../support/sandbox.ts';

function leadersOf(texts) {
  const groups = new SimilarTexts(texts.length);
  return texts.map((text, at) => groups.add(at, text, () => true));
}

test('grouping agrees with comparing every pair', () => {
  const jaccard = (a, b) => new Set(a).intersection(new Set(b)).size / new Set([...a, ...b]).size;
  const words = fc.subarray([...'abcdefghij'], { minLength: 1 });
  const property = fc.property(fc.array(words, { maxLength: 40, size: 'max' }), (notes) => {
    const leaders = leadersOf(notes.map((note) => note.join(' ')));
    for (const [at, leader] of leaders.entries()) {
      const fitting = notes.flatMap((other, before) =>
        before < at && leaders[before] === undefined && jaccard(notes[at], other) >= 0.75 ? before : [],
      );
      expect(fitting.length > 0 ? fitting : [undefined]).toContain(leader);
    }
  });
  fc.assert(property, { seed: 7 });
});

test.each([
  ['支付回调必须幂等，否则会重复扣款', '支付回调必须幂等否则会重复扣款了', '数据库迁移必须先备份'],
  ['Цены хранятся в копейках всегда', 'цены всегда хранятся в копейках!', 'Очередь работает на сервере'],
  ['가격은 항상 센트 단위로 저장한다', '가격은 항상 센트 단위로 저장한다.', '배포 전에 백업한다'],
  ['🙂🙂', '🙂🙂', '🔥'],
])('duplicates are found in any script: %s', (...texts) => {
  expect(leadersOf(texts)).toEqual([undefined, 0, undefined]);
});

test('groups stay within a project, and a merge keeps tags and can be undone', async () => {
  const box = sandbox();
  const text = 'Always run the schema migration before the release is deployed';
  const record = async (ending, more, caller) =>
    (await box.invoke('memory.record', { content: `${text} ${ending}`, ...more }, caller)).id;
  const pinned = await record('today', { pinned: true, tags: ['db'] });
  const newer = await record('anywhere', { tags: ['release'] });
  const elsewhere = await record('again', {}, { cwd: box.repository('other') });
  expect((await box.invoke('memory.analyze', { all: true })).duplicates).toMatchObject([{ ids: [pinned, newer] }]);

  await expect(box.invoke('memory.merge', { ids: [pinned, elsewhere] })).rejects.toThrow('is seen where');
  expect(await box.invoke('memory.merge', { ids: [newer, pinned] })).toEqual({ kept: newer, archived: [pinned] });
  expect((await box.invoke('memory.get', { id: newer })).note).toMatchObject({ pinned: true, tags: ['release', 'db'] });
  expect(await box.invoke('memory.analyze')).toMatchObject({ total: 1, archived: 1, duplicates: [] });
  await box.invoke('memory.restore', { ids: [pinned] });
  expect((await box.invoke('memory.analyze')).issues.duplicateGroups).toBe(1);
});

const sameStatement = (...texts) => sayTheSame(...texts.map(statementReader()));

// Each line is a text with its two variants in braces.
const variants = (line) => [1, 2].map((side) => line.replace(/\{(.*?)\|(.*?)\}/g, (...found) => found[side]));

test.each([
  '{Always|Never} run migrations before you deploy',
  "{|Don't }run migrations before you deploy",
  'We {|no longer }run migrations by hand',
  '{|Avoid }running migrations by hand',
  '{Always|Sometimes} run migrations by hand',
  'Run migrations {before|after} you deploy',
  'Deploy {with|without} the cache',
  'Turn the volume {on|down} in tests',
  '{Enable|Disable} the cache in tests',
  'The cache is {|un}safe in tests',
  'The fee is paid {by|to} the seller',
  'Run lint {and|or} tests first',
  'The timeout is {30|90} seconds',
  'The timeout is 30 {seconds|minutes}',
  'Retry {|three times }when the upload fails',
  'Pin Node to {20.1|20.11}',
  'Require Node {>=|<=}20',
  'The offset is {-|}1',
  'Call {getUser|getUsers} for the list',
  'Read the `{user|users}` table',
  'Pass {-f|-F} to it',
  'Run it in {../api|./api}',
  'Take plan {A|B} on failure',
  'Force pushes {✅|❌}',
  'Use {pnpm|npm}, not {npm|pnpm}',
  'Move the queue {from|to} Redis {to|from} SQS',
  '{Billing|Auth} calls {auth|billing} over HTTP',
  'Migrationen {|nicht }vor dem Deployment ausführen',
  '{Lancez|Ne lancez jamais} les migrations avant le déploiement',
  'Il {faut|ne faut pas} lancer les migrations',
  '{|Nunca }ejecutes las migraciones antes de desplegar',
  '{|Não }rode as migrações antes do deploy',
  'Migrasi {|tidak }dijalankan sebelum rilis',
  'Testleri burada {çalıştır|çalıştırma}',
  '{|Не }запускайте миграции перед выкладкой',
  'Миграции {можно|нельзя} запускать перед выкладкой',
  '部署前{|不}要运行数据库迁移',
  '{|禁止}在生产环境运行数据库迁移',
  '超时时间是{|三}十秒',
  'デプロイの前に移行を実行する{|な}',
  'デプロイの前に移行を実行{する|しない}',
  '배포 전에 마이그레이션을 {|안 }한다',
  '{|ห้าม}รันการย้ายข้อมูลก่อนปรับใช้',
  '{|لا }تشغل الترحيل قبل النشر',
])('these say different things: %s', (line) => {
  expect(sameStatement(...variants(line))).toBe(false);
});

test.each([
  'Use pnpm{,| and} not npm to install packages in this {repo|repository.}',
  "{Don't|Never} edit {|the }merged migrations",
  '{Always run|Run} the migrations before you deploy',
  'Run the {|database }migrations before you deploy',
  '{Run|After pulling main, always run} db:migrate before {|running }the tests{ after pulling main|}.',
  '{Store|We store} {prices|the price} in cents',
  'Install with {`pnpm`|pnpm} on Node 20.1{|.}',
  'Migrationen {|immer }vor dem Deployment ausführen',
  'Цены {|всегда }хранятся в копейках',
  '支付回调必须{|保证}幂等{，|}否则会重复扣款{|了}',
])('these say the same: %s', (line) => {
  expect(sameStatement(...variants(line))).toBe(true);
});

test('opposite notes are neither offered as duplicates nor folded, in recording or in search', async () => {
  const box = sandbox();
  const record = async (content) => (await box.invoke('memory.record', { content })).id;
  const rule = 'run database migrations before you deploy the API to production';
  const [always, never] = [await record(`Always ${rule}`), await record(`Never ${rule}`)];
  const again = await record(`Do not ${rule}`);
  expect((await box.invoke('memory.analyze')).duplicates).toMatchObject([{ ids: [again, never] }]);
  const { results } = await box.invoke('memory.search', { query: rule });
  expect(results.map(({ id }) => id).sort()).toEqual([always, never, again].sort());
});
