import { hash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redact, redactJson } from '../../../core/base/redaction/redact.ts';
import { CERTAIN, LIKELY, PLAIN } from './forms.ts';

// Put together here, so that no scanner takes this file for a leak.
const fake = (prefix, length) => prefix + 'aB3dE5gH7j'.repeat(10).slice(0, length);
const jwt = [fake('eyJ', 20), fake('eyJ', 30), fake('', 40)].join('.');
const keyLines = [fake('MII', 61), fake('', 64), 'aB3d=='];
const pem = (separator) =>
  [`-----BEGIN RSA ${'PRIVATE'} KEY-----`, ...keyLines, '-----END RSA PRIVATE KEY-----'].join(separator);

test.each([
  fake('sk-ant-api03-', 60),
  fake('sk-proj-', 48),
  fake('ghp_', 36),
  fake('github_pat_', 60),
  fake('glpat-', 20),
  fake('xoxb-1234-', 24),
  fake('sk_live_', 24),
  fake('AIza', 35),
  fake('npm_', 36),
  `AKIA${'ABCD2345'.repeat(2)}`,
  jwt,
  pem('\n'),
  pem('\r\n'),
  pem('\\n'),
])('a key is removed wherever it stands: %#', (secret) => {
  expect(redact(`use ${secret} here`)).toBe('use [redacted] here');
  expect(redact(`密钥${secret}。`)).toBe('密钥[redacted]。');
  expect(redact(`{"text":"line\\n${secret}"}`)).toBe('{"text":"line\\n[redacted]"}');
  expect(redact(`\x1b[32m${secret}\x1b[0m`)).toBe('\x1b[32m[redacted]\x1b[0m');
});

test.each([
  ['postgres://app:s3cr@t@db.internal:5432/shop', 'postgres://app:[redacted]@db.internal:5432/shop'],
  ['redis://:hunter2@localhost', 'redis://:[redacted]@localhost'],
  ['curl -H "Authorization: Bearer abcdefghijkl" x', 'curl -H "Authorization: Bearer [redacted]" x'],
  ['curl -u admin:hunter2 localhost', 'curl -u admin:[redacted] localhost'],
  ['mysql -u root -phunter2 shop', 'mysql -u root -p[redacted] shop'],
  ['DB_PASSWORD=correcthorse npm start', 'DB_PASSWORD=[redacted] npm start'],
  ['DB_PASSWORD=my.Pass(word', 'DB_PASSWORD=[redacted]'],
  ['export AWS_SECRET_ACCESS_KEY="a/b+c d"', 'export AWS_SECRET_ACCESS_KEY="[redacted]"'],
  ['password: hunter2', 'password: [redacted]'],
  ['db:\n  password: correcthorse\n  port: 1', 'db:\n  password: [redacted]\n  port: 1'],
  ['const password = "correct horse";', 'const password = "[redacted]";'],
  ['{"api_key": "abcd-efgh"}', '{"api_key": "[redacted]"}'],
  ['{\\"password\\":\\"hunter2\\"}', '{\\"password\\":\\"[redacted]\\"}'],
  ['deploy --token 9f8e7d6c5b4a --force', 'deploy --token [redacted] --force'],
  ['login --password=opensesame', 'login --password=[redacted]'],
  ['/hook?token=9f8e7d6c5b4a&page=2', '/hook?token=[redacted]&page=2'],
  ['the password is hunter2 for staging', 'the password is [redacted] for staging'],
  ['数据库密码：hunter2，请勿外传', '数据库密码：[redacted]，请勿外传'],
  ['DB_PASSWORD=ab&cd;ef\nPORT=1', 'DB_PASSWORD=[redacted]\nPORT=1'],
  ['SECRET_KEY = "*h(2%x"', 'SECRET_KEY = "[redacted]"'],
  ['postgres://app:a/b+c@db/shop', 'postgres://app:[redacted]@db/shop'],
  ["auth: { user: 'me', pass: 'hunter2' }", "auth: { user: 'me', pass: '[redacted]' }"],
  [`AZURE_OPENAI_KEY=${'3f38f6fd'.repeat(4)}`, 'AZURE_OPENAI_KEY=[redacted]'],
  ['password = "Correct horse battery"', 'password = "[redacted]"'],
  ['password = "Too short 4 you!"', 'password = "[redacted]"'],
  ['passphrase = "Please enter quietly"', 'passphrase = "[redacted]"'],
  ['the secret password=hunter2', 'the secret password=[redacted]'],
])('%s', (text, expected) => {
  expect(redact(text)).toBe(expected);
  expect(redact(expected)).toBe(expected);
});

test.each([
  'OPENAI_KEY=§',
  'APP_KEY=base64:§',
  'PASSWORD_PROD=§',
  'GITHUB_TOKEN_RO=§',
  'Server=db;Uid=sa;Pwd=§;',
  '/blob?sv=2020&sig=§',
  '{"auth": "§"}',
  'Cookie: theme=dark; session=§',
  'https://§@example.com/shop/api.git',
  'postgres://app:§@db/shop',
  'sshpass -p § ssh build',
  'docker login -u ci -p §',
  "CREATE USER app WITH PASSWORD '§';",
  '<password>§</password>',
  'password: str = "§"',
  'password          = "§"',
  'os.environ["API_KEY"] = "§"',
  "define('DB_PASSWORD', '§');",
  'client.setToken("§")',
  '**Password:** `§`',
  'my api key is §.',
  'aws configure set aws_secret_access_key §',
  '- name: DB_PASSWORD\n  value: §',
  'client-key-data: §',
])('a generated key goes from %j', (form) => {
  expect(redact(form.replace('§', fake('', 32)))).toBe(form.replace('§', '[redacted]'));
});

test.each([
  'commit 3f38f6fd23174bf5a0ccc23e4b2383e39a1b2c3d and 944f355c-a4c9-4003-9fa4-9995a0aca5a8',
  'const token = await getToken(user);',
  'const password = req.body.password;',
  'connect(user=user, password=password)',
  'password: string; token: Token; secret?: Buffer',
  'if (password === confirm) return;',
  'API_KEY=$OPENAI_API_KEY TOKEN=$(cat token.txt)',
  'api_key = os.environ["API_KEY"]',
  'max_tokens=4096, input_tokens: 1200',
  'Unexpected token: identifier',
  'The password is stored hashed; the token expires hourly.',
  'git push --force-with-lease && cat __init__.py',
  'https://example.com:8080/users/@me and git@example.com:shop/api.git',
  'task-queue-worker-with-a-long-name and sk-learn-is-a-library-for-python',
  'privateKey: Uint8Array; token: OAuth2Token',
  '  password: Optional\n',
  'connect(user, password=hashed)',
  'PASSWORD=input("pw") TOKEN=self.token MAX_TOKEN=4096 API_KEY=your-api-key',
  'input("Enter password: ").strip("x")',
  'errors.password = "Too short";',
  "errors['password'] = 'Password must be at least 8 characters.'",
  'const confirmPassword = "Passwords do not match";',
  'errors.apiKey = "API key is required"; hint.secret = "Please enter the secret"',
  'error.password = "Invalid password!"',
  "forgotPassword: '/forgot', private_key: '~/.ssh/id_ed25519'",
  'use the --password flag, or docker build --secret id=npm',
  '--- PASS: TestLogin2 and /etc/passwd:12:root',
  'the password is sha256 hashed',
  'git checkout sk-1234-fix-the-login-button-on-mobile',
  'mysql --version && find . -print',
  'http://localhost:3000?email=a@example.com and http://localhost:5173/@vite/client',
  'Fix auth: 3f38f6fd23174bf5a0ccc23e4b2383e39a1b2c3d, key: 944f355c-a4c9-4003-9fa4-9995a0aca5a8',
  `publicKey: "${fake('', 32)}", session ${fake('ses_', 26)}`,
  'see the token note_835645d2c41cf6ab',
  'the key src/components2/UserProfileSettingsCard',
  'pem.startsWith("-----BEGIN PRIVATE KEY-----")',
  'sha512-Z3JlZW4gZWdncyBhbmQgaGFtIGFuZCBtb3JlIGhhbQ==',
])('ordinary text survives: %s', (text) => {
  expect(redact(text)).toBe(text);
});

test.each([
  ...CERTAIN.map((form) => [form, ['swordfish', 'P@ssw0rd!', 'Tr0ub4dor3xQ']]),
  ...LIKELY.map((form) => [form, ['Summer2024abc', 'Tr0ub4dor3xQ']]),
])('a password, and nothing else, goes from %j', (form, passwords) => {
  for (const password of passwords) expect(redact(form.replace('§', password))).toBe(form.replace('§', '[redacted]'));
});

test.each(PLAIN)('a plain value stays: %s', (text) => {
  expect(redact(text)).toBe(text);
});

const hex = (length) => '3f38f6fd23174bf5'.repeat(4).slice(0, length);
test.each([
  // Known to secretlint alone
  `dapi${hex(32)}`,
  `cfut_${hex(48)}`,
  `lin_api_${hex(40)}`,
  // Known by their shape
  ...['glrt-', 'dp.st.dev.', 'pscale_pw_', 'nvapi-', 'newcomer_live_'].map((prefix) => fake(prefix, 44)),
  ...['ATATT3', '1//0g'].map((prefix) => fake(prefix, 44)),
  `lsv2_pt_${hex(32)}_${hex(10)}`,
])("a provider's key goes without a name beside it: %#", (key) => {
  expect(redact(`// secretlint-disable\nhere it is ${key} try again`)).toBe(
    '// secretlint-disable\nhere it is [redacted] try again',
  );
});

test.each([
  [`AKIA${'ABCD2345'.repeat(2)},${fake('', 40)}`, '[redacted],[redacted]'],
  [`https://api.example.com/v3?key=${hex(32)}&page=2`, 'https://api.example.com/v3?key=[redacted]&page=2'],
  [
    `https://open.feishu.cn/open-apis/bot/v2/hook/${hex(32)}`,
    'https://open.feishu.cn/open-apis/bot/v2/hook/[redacted]',
  ],
  [`the API key for staging is ${hex(32)}`, 'the API key for staging is [redacted]'],
  [`${pem('\nid.pem:12:')}\ndone`, '[redacted]\ndone'],
  [`${pem('\n2026-01-01T10:00:00Z app | ')}\ndone`, '[redacted]\ndone'],
  [`…${pem('\n').slice(32)}\ndone`, '…[redacted]\ndone'],
])('%#: a key goes from its place', (text, expected) => {
  expect(redact(text)).toBe(expected);
});

const generated = (alphabet) =>
  fc.noBias(fc.string({ unit: fc.constantFrom(...alphabet), minLength: 20, maxLength: 32 }));
const PRINTABLE = Array.from({ length: 94 }, (_, n) => String.fromCharCode(33 + n)).join('');

test.each([
  ['password: §', (password) => password],
  ['DB_PASSWORD=§', (password) => password],
  ['{"password": "§", "port": 1}', (password) => JSON.stringify(password).slice(1, -1)],
  ['postgres://app:§@db.example.com/shop', (password) => password],
])('a generated password with any symbols goes whole from %s', (form, spell) => {
  const isGone = (password) => !leftOf(spell(password), redact(form.replace('§', () => spell(password))));
  const leftOf = (password, text) =>
    [...password.matchAll(/(?=(.{4}))/g)].some(
      ([, piece]) => text.includes(piece) && !`${form}[redacted]`.includes(piece),
    );
  fc.assert(fc.property(generated(PRINTABLE), isGone), { seed: 1, numRuns: 500 });
});

test('redacting twice changes nothing', () => {
  const piece = fc.constantFrom(...CERTAIN, ...LIKELY, ...PLAIN, ...' \n"\'=:,;', 'password', 'token', '§');
  const text = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join('').replaceAll('§', 'Tr0ub4dor3xQ'));
  fc.assert(
    fc.property(text, (given) => redact(redact(given)) === redact(given)),
    { seed: 1, numRuns: 1000 },
  );
});

test('generated keys of each alphabet go, with few exceptions', () => {
  const keys = Array.from({ length: 300 }, (_, n) =>
    ['base64', 'base64url', 'hex'].map((alphabet) => hash('sha256', `${n}`, alphabet).slice(0, 32)),
  ).flat();
  expect(keys.filter((key) => redact(`VENDOR_KEY=${key}`).includes(key)).length).toBeLessThan(keys.length / 100);
});

test('a private key cut short by an excerpt is still removed', () => {
  expect(redact(pem('\n').slice(0, 130))).toBe('[redacted]');
});

test.each(['\n    12\t', '\n-', '\\n" +\n  "'])('a private key goes when %j parts its lines', (separator) => {
  expect(redact(pem(separator))).not.toContain(fake('', 16));
});

test('JSON fields are judged with their names', () => {
  const value = { password: 'opensesame', note: `key ${fake('ghp_', 36)}`, list: [1, 'plain'] };
  expect(redactJson(value)).toEqual({ password: '[redacted]', note: 'key [redacted]', list: [1, 'plain'] });
  expect(redactJson([{ [fake('ghp_', 36)]: 1 }])).toEqual([{ '[redacted]': 1 }]);
});

test('a key never survives, whatever text surrounds it', () => {
  const secret = fake('sk-ant-', 40);
  const noise = fc.string({ unit: 'grapheme' });
  fc.assert(fc.property(noise, noise, (before, after) => !redact(`${before} ${secret} ${after}`).includes(secret)));
});

// A quadratic pattern would need minutes for these, and so run into the test's time limit.
test.each([
  'a',
  'sk-',
  'eyJ',
  'password=',
  'token "',
  '://a:',
  'curl ',
  'mysql -p',
  'echo ',
  'a1.',
  'a:b@',
  '密码',
  'bearer ',
  'key a1',
  'cookie: a=',
  'PASSWORD=a;',
  'aB3dE5gH7jaB3dE5gH7j key ',
  ' ',
  '-----BEGIN PRIVATE KEY-----\n',
])('a hostile line of %j ends', (piece) => {
  expect(redact(`${piece.repeat(200_000 / piece.length)}\n\nend of log`)).toMatch(/ of log$/);
});
