import { expect, test } from 'vitest';
import { branchWorkedOn } from '../../../core/agents/turns/branch.ts';
import { sessionStartContext } from '../../../core/memory/recall/opening.ts';
import { fitSections } from '../../../core/memory/recall/sections.ts';
import { leftIn } from '../../../core/memory/recap/loose-ends.ts';
import { recapText } from '../../../core/memory/recap/text.ts';
import { sandbox } from '../../support/sandbox.ts';
import { addTurn, edited, ran } from '../recall/history.ts';

const DAY_MS = 86_400_000;
const made = (subject, hash = '1a2b3c4') => ({ commits: JSON.stringify([{ hash, subject }]) });
const planned = (text, refused) => ({ passages: JSON.stringify([{ kind: 'plan', text, refused }]) });
const session = (box, id, turns, common = {}) =>
  turns.map((turn) => addTurn(box, { session_id: id, ...common, ...(turn.length ? { prompt: turn } : turn) }));
const opening = (box, sessionId = 'new') =>
  sessionStartContext(box.mio, { host: 'codex', sessionId, cwd: box.project });

test('a title names the task', async () => {
  const box = sandbox();
  const cases = [
    ['Cart race', ['Why is checkout flaky?', { prompt: 'Go on', host_title: 'Cart race' }]],
    ['Partial refunds', [{ prompt: 'Support wants money back', ...planned('# Plan: Partial refunds\nFirst') }]],
    ['Support wants money back', [{ prompt: 'Support wants money back', ...planned('# Store credit', true) }]],
    ['Add a tax column', ['hi', '/status', 'ok, can you please add a tax column?', 'commit']],
    ['The retry loop never ends', ['I got this feedback:\n\nThe retry loop never ends']],
    ['Round totals half to even', ['please fix this', { prompt: 'commit', ...made('Round totals half to even') }]],
    ['Use Redis for carts', [{ prompt: 'Use memcached for carts', undone: 1 }, 'Use Redis for carts']],
    ['Add a tax column', [{ prompt: 'Check the nightly deploy', origin: 'schedule' }, 'Add a tax column']],
    ['给订单增加退款功能', ['好的，继续', '给订单增加退款功能', '提交代码']],
    ['commit', ['commit']],
  ];
  for (const [at, [title, turns]] of cases.entries()) {
    session(box, `s${at}-`, turns);
    expect((await box.invoke('sessions.get', { id: `s${at}-` })).session.title).toBe(title);
  }
});

test.each([
  ['Refunds work. The email is still to do.', ['The email is still to do.']],
  [
    'Done.\n\n## Next steps\n1. Backfill\n2. **Drop** the column\n\nThat is all.\n- A remark',
    ['Backfill', 'Drop the column'],
  ],
  ['No test still fails. If it still fails, tell me.\n```\n// TODO: not yet\n```', []],
  ['退款已完成。邮件通知还需要补上。', ['邮件通知还需要补上。']],
])('what is left in %j', (answer, left) => expect(leftIn(answer)).toEqual(left));

test.each([
  [[ran('git checkout -b tax && git commit -m x && git checkout main')], 'tax'],
  [[ran('git switch -c tax'), ran('gh pr create')], 'tax'],
  [[ran('git switch main'), edited('a.js')], 'main'],
  [[ran('git checkout a.js'), ran('git checkout -b tax', 128), edited('a.js')], undefined],
])('the branch that %j worked on', (steps, branch) => expect(branchWorkedOn(steps, new Set(['main']))).toBe(branch));

test('a recap has the work of its period by branch, with checks and loose ends', async () => {
  const box = sandbox();
  session(box, 'old', ['Set up the shop'], { started_at: Date.now() - 9 * DAY_MS });
  session(box, 'two', [
    { prompt: 'Add partial refunds', steps: [edited('refund.js')] },
    { prompt: 'commit', branch: 'refunds', ...made('Refund parts') },
    {
      prompt: 'Add a tax column',
      branch: 'tax',
      steps: [edited('tax.js'), ran('npm test', 1)],
      answer: 'Shall I round?',
    },
  ]);
  session(box, 'chatter', ['hello']);
  session(box, 'tick', ['Check the nightly deploy'], { origin: 'schedule' });
  const recap = await box.invoke('sessions.recap');
  expect(recap.sessions).toMatchObject([
    { title: 'Add a tax column', branch: 'tax', looseEnds: [{ text: 'npm test' }, { text: 'Shall I round?' }] },
    { title: 'Add partial refunds', branch: 'refunds', commits: [{ hash: '1a2b3c4' }], files: 1, looseEnds: [] },
  ]);
  expect(recapText(recap)).toMatch(
    /tax\n- Add a tax column .*\n {2}Still failing: npm test\n.*\n\nrefunds\n.*\n +1a2b3c4 Refund/,
  );
  expect((await box.invoke('sessions.recap', { since: '2w', branch: 'main' })).sessions).toMatchObject([
    { sessionId: 'old' },
  ]);
  expect((await box.invoke('sessions.list', { since: '7d' })).total).toBe(3);
  await expect(box.invoke('sessions.recap', { since: 'whenever' })).rejects.toThrow(/since/);
});

test('however busy the week, its text fits and says what it leaves out', async () => {
  const box = sandbox();
  for (let at = 0; at < 120; at++)
    addTurn(box, { prompt: `Move the ledger of warehouse ${at}`, branch: `depot-${at}`, ...made('Move it') });
  const text = recapText(await box.invoke('sessions.recap'));
  expect(text.length).toBeLessThanOrEqual(6000);
  expect(text).toMatch(/120 sessions.*warehouse 119.*And \d+ older branches/s);
});

test("a session starts with its branch's task and what is left, then other work that a person began", () => {
  const box = sandbox();
  session(box, 'here', [
    { prompt: 'Add partial refunds', answer: 'They work. The email is still to do.', steps: [edited('refund.js')] },
    { prompt: 'commit', answer: 'Committed.', ...made('Refund parts') },
    { prompt: 'Use memcached for carts', undone: 1 },
  ]);
  session(box, 'there', ['Add a tax column'], { branch: 'tax' });
  session(box, 'script', ['Summarise event nine as XML'], { headless: 1 });
  session(box, 'timer', [{ prompt: 'Bump the lock file', steps: [edited('lock')] }], { origin: 'schedule' });
  expect(opening(box).split('\n').slice(2, -1)).toEqual([
    expect.stringMatching(
      /this branch.*\] Add partial refunds · Left: The email is still to do\. · 1 commit, last 1a2b3c4/,
    ),
    expect.stringMatching(/other work, session there, .*branch tax.*\] Add a tax column$/),
  ]);
  expect([opening(box), opening(box, 'here')]).toEqual([null, null]);
});

test('each section gets its share before any gets more, and what is owed comes before all', () => {
  const lines = (letter) => [1, 2, 3].map((at) => `${letter}${at}`.padEnd(7));
  const sections = [
    { entries: lines('a'), share: 10 },
    { entries: lines('b'), share: 10 },
    { entries: lines('c'), share: 20, isOwed: true },
  ];
  const fitted = (bytes) => fitSections(sections, bytes, new Set()).join('').replaceAll(' ', '');
  expect([fitted(20), fitted(40), fitted(50)]).toEqual(['c1c2', 'a1b1c1c2', 'a1a2b1c1c2']);
  sections[1].isEssential = true;
  expect(fitted(30)).toBe('b1c1c2');
});

test('a search lists each session once, with the turn that answers best', async () => {
  const box = sandbox();
  addTurn(box, { session_id: 'other', prompt: 'Rename the invoice table' });
  addTurn(box, { session_id: 'birds', prompt: 'Count the kestrels' });
  addTurn(box, { session_id: 'birds', prompt: 'Draw the kestrels as they hover' });
  const { sessions, total } = await box.invoke('sessions.list', { query: 'kestrels hov' });
  expect(total).toBe(1);
  expect(sessions).toMatchObject([{ id: 'birds', turns: 2, found: { excerpt: expect.stringContaining('hover') } }]);
  expect((await box.invoke('memory.get', { id: sessions[0].found.turnId })).turn.prompt).toMatch(/^Draw/);
});
