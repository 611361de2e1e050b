import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TOOLS } from '../../../core/doors/mcp/catalog.ts';
import { sandbox } from '../../support/sandbox.ts';
import { addTurn, edited } from '../recall/history.ts';

const MINUTE = 60_000;

/** A repository in which one session has added refunds and committed them. */
function shop() {
  const box = sandbox();
  const began = Date.now() - 100 * MINUTE;
  const git = (...words) => String(box.git(box.project, ...words)).trim();
  const write = (path, text) => box.write(join(box.project, path), text);
  const turn = (minute, fields) => addTurn(box, { session_id: 's', started_at: began + minute * MINUTE, ...fields });
  function commit(minute, subject) {
    git('add', '-A');
    git('commit', '-m', subject, '--date', new Date(began + minute * MINUTE).toISOString());
    return git('rev-parse', 'HEAD');
  }
  write('src/refund.js', 'one\ntwo\n');
  const hash = commit(3, 'Refund parts');
  const passages = JSON.stringify([{ kind: 'reply', about: 'Cents?', text: 'Always' }]);
  const asked = turn(1, {
    prompt: 'Add partial refunds',
    answer: 'In cents.',
    passages,
    steps: [edited('src/refund.js')],
  });
  turn(2, { prompt: 'Use floats', undone: 1, steps: [edited('src/refund.js')] });
  const maker = turn(3, {
    prompt: 'commit',
    commits: JSON.stringify([{ hash: hash.slice(0, 7), subject: 'Refund parts' }]),
  });
  const why = (target, caller) => box.invoke('sessions.why', { target }, caller);
  const found = async (target, caller) => {
    const { matchedBy, turns } = await why(target, caller);
    return [matchedBy, ...turns.map(({ id }) => id)];
  };
  return { box, git, write, turn, commit, hash, asked, maker, why, found };
}

test('a commit leads to the turn that made it, then to the request, however it is rewritten', async () => {
  const { git, hash, asked, maker, why, found } = shop();
  expect((await why(hash.slice(0, 8).toUpperCase())).turns).toMatchObject([
    { id: maker, role: 'committed', task: 'Add partial refunds', follows: { id: asked } },
    { id: asked, role: 'changed', steering: ['Cents? — Always'], reasons: ['In cents.'] },
  ]);
  git('commit', '--amend', '-m', 'Refund parts', '-m', 'With a body');
  expect(await found('HEAD')).toEqual(['subject', maker, asked]);
  git('commit', '--amend', '-m', 'Other words');
  expect(await found('HEAD')).toEqual(['time', maker, asked]);
});

test('a commit made by hand is guessed from its files, and a subject alone proves nothing', async () => {
  const { write, turn, commit, found } = shop();
  const later = turn(10, { session_id: 't', prompt: 'Cap refunds', steps: [edited('src/refund.js')] });
  write('src/refund.js', 'one\ncapped\n');
  expect(await found(commit(20, 'Cap'))).toEqual(['files', later]);
  write('other.js', 'x');
  expect(await found(commit(30, 'Refund parts'))).toEqual([null]);
  const said = turn(40, { answer: 'The script committed `abcdef12`.' });
  expect([await found('abcdef1'), await found('abcdef13')]).toEqual([['mention', said], [null]]);
});

test('a file is followed through a rename, and a line to its commit or to the turns since', async () => {
  const { box, git, write, turn, commit, asked, maker, why, found } = shop();
  git('mv', 'src/refund.js', 'src/退款 new.js');
  commit(5, 'Rename');
  const later = turn(10, { prompt: 'Cap refunds', steps: [edited('src/退款 new.js')] });
  write('src/退款 new.js', 'one\ntwo\ncapped\n');
  write('.gitattributes', '*.js filter=mark\n');
  git('config', 'filter.mark.clean', 'touch ran; cat');
  expect(await found('退款 new.js', { cwd: join(box.project, 'src') })).toEqual([null, asked, later]);
  expect(await found('src')).toEqual([null, asked, later]);
  expect(await found('src/退款 new.js:2:7')).toEqual(['hash', maker, asked]);
  expect(await found('退款 new.js#L3')).toEqual([null, later]);
  expect(existsSync(join(box.project, 'ran'))).toBe(false);
  await expect(why('src/退款 new.js:9')).rejects.toThrow('has only 3 lines');
  for (const target of ['nowhere.js', '--output=x'])
    await expect(why(target)).rejects.toThrow('neither a commit nor a file');
});

test('memory_query gives the recap and why, lists without a query, and pages', async () => {
  const { box } = shop();
  const ask = (input) => TOOLS.find(({ name }) => name === 'memory_query').run(input, box);
  expect(await ask({ recap: true })).toMatch(/^Quoted from memory.*Add partial refunds/s);
  expect(await ask({ why: 'src/refund.js:1' })).toMatch(/Refund parts.*Asked: Add partial refunds/s);
  const first = await ask({ limit: 1 });
  expect((await ask({ limit: 1, offset: first.next })).results[0].id).not.toBe(first.results[0].id);
});
