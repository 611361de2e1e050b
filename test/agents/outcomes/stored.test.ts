import { join } from 'node:path';
import { expect, test } from 'vitest';
import { turnsOfCommit, turnsOfSubject } from '../../../core/agents/outcomes/commit-lookup.ts';
import { sessionChecks } from '../../../core/agents/outcomes/session.ts';
import { claudeSession, observeOnce } from '../../memory/observer/samples.ts';
import { addTurn, edited, ran } from '../../memory/recall/history.ts';
import { sandbox } from '../../support/sandbox.ts';
import { summaryOf, tool } from './calls.ts';

const HASH = '1a2b3c4d5e6f7a8b9c0d1a2b3c4d5e6f7a8b9c0d';
const PULL = 'https://github.com/acme/shop/pull/12';

function history(box) {
  let time = Date.now() - 3_600_000;
  const session = claudeSession(box, { id: 'cart', time: () => time++ });
  function sh(command, output, more = {}) {
    const [call, result] = session.tool('Bash', { command });
    result.message.content[0].content = output;
    return [{ ...call, ...more }, result];
  }
  const turn = (prompt, ...calls) => [
    session.prompt(prompt),
    ...calls.flatMap((call) => sh(...call)),
    session.answer('Done.'),
  ];
  return { session, turn };
}

test('products are found, shown, carried by an export and reached by forgetting', async () => {
  const box = sandbox();
  const { session, turn } = history(box);
  session.write(
    turn(
      'Round the tax',
      ['sed -i s/floor/round/ tax.js && npm test | tail -1', '9 passing'],
      ['git commit -qam "Round the tax" && git rev-parse HEAD', HASH],
      ['git commit -m Tidy', '[main 5e6f7a8] Tidy'],
      ['gh pr create --title Rounding', PULL],
    ),
  );
  await observeOnce(box);
  const path = join(box.home, 'all.jsonl');
  await box.invoke('data.export', { path });
  const other = sandbox();
  await other.invoke('data.import', { path });
  for (const { mio, invoke } of [box, other]) {
    const [stored] = (await invoke('turns.list', { all: true })).turns;
    expect(stored).toMatchObject({
      files: ['tax.js'],
      commits: [{ hash: HASH, subject: 'Round the tax' }, { hash: '5e6f7a8' }],
      pullRequests: [{ url: PULL, number: 12, title: 'Rounding' }],
    });
    const lookUp = (hash) => turnsOfCommit(mio.store, hash).length;
    expect(['1A2B', HASH, '5e6f7a8ffff', '1a2b3c4ff', '%'].map(lookUp)).toEqual([1, 1, 1, 0, 0]);
    expect(turnsOfSubject(mio.store, 'Tidy')).toEqual([stored.id]);
    expect(sessionChecks(mio.store, 'cart').verification).toBe('passed');
  }
  const [id] = turnsOfSubject(box.mio.store, 'Tidy');
  expect((await box.run(['show', id])).stdout).toContain(
    `changed tax.js\ncommitted ${HASH} Round the tax\ncommitted 5e6f7a8 Tidy\nopened ${PULL} Rounding`,
  );
  await box.invoke('data.forget', { ids: [id] });
  expect(box.mio.store.all('SELECT * FROM turn_commits')).toEqual([]);
});

test("a session's verdict spans its turns, and a piped check teaches a fix", async () => {
  const box = sandbox();
  const { session, turn } = history(box);
  const lines = [];
  async function after(...call) {
    lines.push(...turn('Go on', call));
    session.write(lines);
    await observeOnce(box);
    const { verification } = (await box.invoke('sessions.get', { id: 'cart' })).session;
    return [verification, ...sessionChecks(box.mio.store, 'cart').failing.map(({ command }) => command)];
  }
  const failing = ['failed', 'pytest | tail -3'];
  expect(await after('pytest | tail -3', "NameError: name 'round_cents' is not defined\n1 failed")).toEqual(failing);
  lines.push(...turn('Fix it', ['sed -i s/a/b/ tax.py', ''], ['pytest 2>&1 | tail -9', '9 passed']));
  expect(await after('git commit -m Fix', '[main 1a2b3c4] Fix')).toEqual(['passed']);
  expect((await box.invoke('memory.search', { query: 'round_cents', types: ['fix'] })).results).toHaveLength(1);
  expect(await after('echo x >> tax.py', '')).toEqual(['stale']);
  expect(await after('pytest | tail -3', '1 failed')).toEqual(failing);
  expect(await after('pytest -k tax', '')).toEqual(failing);
  // The host's shell has stayed in another folder.
  expect(await after('pytest', '', { cwd: join(box.project, 'web') })).toEqual(failing);
  expect(await after('python -m pytest', '')).toEqual(['passed']);
});

test('turns stored without their checks are judged by their steps, and undone ones not at all', () => {
  const box = sandbox();
  const add = (steps, more = {}) => addTurn(box, { session_id: 'old', steps, ...more });
  add([ran('pytest a.py', 1, 'boom'), edited('a.py'), ran('pytest')]);
  const turnId = add([ran('ruff check', 1, 'unused import')]);
  add([ran('ruff check')], { undone: 1 });
  expect(sessionChecks(box.mio.store, 'old').failing).toEqual([
    { command: 'ruff check', passed: false, exitCode: 1, error: 'unused import', turnId },
  ]);
});

test("Mio's real replies tell how a job ended", async () => {
  const box = sandbox();
  box.write(join(box.project, 'test.js'), 'console.error("TypeError: no"); process.exit(3)');
  const mcp = await box.mcp();
  const input = { argv: [process.execPath, 'test.js'], background: true };
  const job = await mcp.call('monitor_start', input);
  for (const name of ['wait', 'monitor_read']) {
    const reply = await mcp.call(name, { id: job.id });
    expect(
      summaryOf(tool('mcp__mio__monitor_start', input, job), tool(`mcp__mio__${name}`, { id: job.id }, reply)),
    ).toMatchObject({ verification: 'failed', steps: [{ exitCode: 3, error: 'TypeError: no' }] });
  }
  const started = await box.run(['run', '-b', '--name', 'tests', '--', process.execPath, 'test.js']);
  const waited = await box.run(['wait', 'tests']);
  expect(
    summaryOf(
      ['Bash', { command: 'mio run -b --name tests -- node test.js' }, { exitCode: 0, output: started.stdout }],
      ['Bash', { command: 'mio wait tests' }, { exitCode: 0, output: waited.stdout }],
    ).verification,
  ).toBe('failed');
});
