// An invented shop's recent work, for screenshots and for the tests of the pages.

const MIGRATION_ERROR =
  'error: relation "refund_requests" does not exist\n    at Parser.parseErrorMessage (pg-protocol/parser.js:287)';

export const REFUNDS = [
  {
    prompt: 'Add partial refunds to the orders API',
    steps: [
      { edit: 'src/billing/refunds.ts' },
      { edit: 'src/routes/orders.ts' },
      { run: 'npm test', error: MIGRATION_ERROR },
      { run: 'npm run db:migrate' },
      { run: 'npm test' },
    ],
    answer:
      '`POST /orders/:id/refunds` now takes an amount in cents and refuses more than what is left. The tests needed the new migration first.',
  },
  {
    prompt: 'Make the refund webhook safe to receive twice',
    steps: [{ edit: 'src/billing/webhooks.ts' }, { run: 'npm test -- webhooks' }],
    answer: 'Each event id is now stored with a unique index, so a retried webhook is acknowledged and ignored.',
  },
];

export const ROUNDING = [
  {
    prompt: 'Cart total is off by one cent with three discounted items',
    steps: [
      { run: 'npm test -- cart', error: 'AssertionError: expected 2996 to equal 2997\n    at test/cart.test.ts:48' },
      { edit: 'src/cart/total.ts' },
      { edit: 'src/billing/refunds.ts' },
      { run: 'npm test -- cart' },
    ],
    answer:
      'The discount was rounded on each line. It is now rounded **once**, on the total, and spread over the lines.',
  },
];

export const CHECKOUT = [
  {
    prompt: 'Move the checkout form to server actions',
    steps: [
      { edit: 'app/checkout/page.tsx' },
      { edit: 'app/checkout/actions.ts' },
      {
        run: 'npx tsc --noEmit',
        error: "app/checkout/actions.ts(31,7): error TS2322: Type 'string' is not assignable to type 'Cents'.",
      },
    ],
    answer: 'The form now posts to a server action. One type error is left: the amount arrives as a string.',
  },
];

const passing = (prompt, edit, answer) => ({ prompt, steps: [{ edit }, { run: 'npm test' }], answer });

export const ROUTINE = [
  passing('Paginate the order history', 'src/routes/orders.ts', 'Orders are now paged by cursor, 50 at a time.'),
  passing('Rate-limit the login route', 'src/auth/limit.ts', 'Five attempts a minute for each address and account.'),
  passing('Retry failed payment captures with backoff', 'src/billing/capture.ts', 'Captures retry three times.'),
  passing('Cache product search for a minute', 'src/search/cache.ts', 'Results are cached by query and locale.'),
  passing('Fix the flaky inventory test', 'test/inventory.test.ts', 'It raced the seed script, and now awaits it.'),
  { prompt: 'Why does the invoice job run twice on Mondays?', answer: 'The weekly and the daily schedule overlap.' },
  {
    prompt: 'Rename Basket to Cart everywhere',
    steps: [{ edit: 'src/cart/index.ts' }],
    answer: 'Renamed in 14 files.',
  },
  {
    prompt: 'Add an index for orders by customer',
    steps: [
      { edit: 'db/migrations/orders.sql' },
      { run: 'npm test', error: 'Error: connect ECONNREFUSED 127.0.0.1:5432' },
    ],
    answer: 'The migration is written, but the database is not running, so it is untested.',
  },
  {
    prompt: 'Show delivery dates in the customer’s time zone',
    steps: [{ edit: 'src/dates.ts' }, { run: 'npm test' }, { edit: 'src/mail/shipped.ts' }],
    answer: 'Dates now use the time zone of the delivery address.',
  },
];

export const NOTES = [
  { kind: 'preference', scope: 'global', content: 'Keep commits small, and say why in the body.' },
  { kind: 'note', content: 'Run npm run db:migrate before the tests after pulling main.', tags: ['tests'] },
  {
    kind: 'note',
    content: 'After pulling main, always run npm run db:migrate before running the tests.',
    tags: ['database'],
  },
  {
    kind: 'problem',
    content: 'The payment sandbox drops webhooks between 02:00 and 02:15 UTC, so nightly runs start at 03:00.',
    tags: ['payments'],
  },
  { kind: 'context', content: '发票金额一律含税，税率按收货地址计算。', tags: ['billing'] },
  {
    kind: 'decision',
    content: 'Refund webhooks must be idempotent: the provider retries each event for three days.',
    tags: ['payments', 'webhooks'],
    paths: ['src/billing/webhooks.ts'],
  },
  {
    kind: 'decision',
    pinned: true,
    content:
      'Money is stored as integer cents, never as floats.\n\n- Round **once**, on the order total\n- Spread the remainder over the lines with `allocate()`\n- Format only at the edge, with `Intl.NumberFormat`',
    tags: ['billing'],
    paths: ['src/billing/**', 'src/cart/**'],
  },
];

export const DEV_SERVER = `
const paint = (code, text) => '\\x1b[' + code + 'm' + text + '\\x1b[0m';
const server = require('node:http').createServer((_, response) => response.end('ok'));
server.listen(0, '127.0.0.1', () => {
  console.log(paint('1;36', 'shop-api'), 'ready in', paint(1, '412 ms'));
  const routes = ['GET  /products?q=lamp', 'GET  /cart', 'POST /cart/items', 'POST /orders', 'GET  /orders/1042'];
  for (let n = 0; n < 18; n++) {
    console.log(paint(2, '09:41:' + (10 + n * 2)), routes[n % 5], paint(32, 200), paint(2, 8 + ((n * 37) % 60) + ' ms'));
    if (n === 13) console.log(paint(2, '09:41:37'), paint(31, 'ERROR'), 'webhook evt_204 has no signature');
  }
});
`;

export const FAILING_SUITE = `
console.log('\\x1b[32m✓\\x1b[0m cart keeps its items after sign-in');
console.log('\\x1b[31m✗ checkout shows the total with tax\\x1b[0m');
console.log('1 failed, 41 passed');
process.exit(1);
`;
