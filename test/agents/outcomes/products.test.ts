import { expect, test } from 'vitest';
import { edit, sh, summaryOf, tool, verdictOf } from './calls.ts';

test.each([
  ["cat > src/a.js <<'EOF'\nrm b.js > c.js\nEOF", 'src/a.js'],
  ['cd src && echo x >> "my file.js" 2>/dev/null', 'src/my file.js'],
  ['{ echo a; echo b; } > a.js', 'a.js'],
  ['echo x | sudo tee -a a.js b.js > /dev/null', 'a.js,b.js'],
  ["sed -i '' -e 's/a/b/' a.js", 'a.js'],
  ["sed -Ei.bak 's/a/b/' a.js b.js", 'a.js,b.js'],
  ["perl -0pi -e 's/a/b/' a.js", 'a.js'],
  ['for f in a b; do sed -i s/x/y/ "$f.js"; done', 'a.js,b.js'],
  ['mv a.js lib/', 'a.js,lib/a.js'],
  ['cp /tmp/new.js a.js', 'a.js'],
  ['rm -f a.js && touch b.js', 'a.js,b.js'],
  ['git -C src mv a.js b.js', 'src/a.js,src/b.js'],
  ['git checkout main -- a.js', 'a.js'],
  ['patch -p1 <<EOF\n--- a/a.js\n+++ b/a.js\nEOF', 'a.js'],
  ["apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: a.js\nEOF", 'a.js'],
  ['npx prettier --write a.js', 'a.js'],
  ['python -m black a.py', 'a.py'],
  ["python3 - <<'EOF'\nopen('a.py', 'w').write('')\nEOF", 'a.py'],
  ['curl -sSLo a.js https://example.com', 'a.js'],
  ['Set-Content -Path a.js -Value x', 'a.js'],
  ['find . -name "*.js" -exec sed -i s/a/b/ {} +', ''],
  ['git ls-files | xargs sed -i s/a/b/', ''],
  ['rm src/*.js', ''],
  ['git apply fix.patch', ''],
  ['git stash pop', ''],
  ['gofmt -w .', ''],
  ['cargo fmt', ''],
  ['npm run format', ''],
])('%j makes a pass stale', (command, files) => {
  const { verification, changedPaths } = summaryOf(sh('npm test'), sh(command));
  expect([verification, changedPaths.join().replaceAll('/work/shop/', '')]).toEqual(['stale', files]);
});

test.each([
  'git add -A && git commit -m "a > b" && git push',
  'git checkout -b topic',
  'git restore --staged a.js',
  'sed -n 1,5p a.js 2>&1 > /dev/null',
  'grep -i ">" a.js >&2',
  'git diff > /tmp/diff.txt; cp a.js $TMPDIR/a.js',
  'npm start > server.log &',
  'npm test > results.txt',
  'npm test | tee results.txt',
  'rm -rf dist node_modules/.cache',
  'cargo fmt --check',
  'ssh web "rm a.js"',
])('%j leaves a pass as it is', (command) => {
  expect(summaryOf(sh('npm test'), sh(command))).toMatchObject({ verification: 'passed', changedPaths: [] });
});

test('writes and checks of one line count in their order, as far as it got', () => {
  expect(verdictOf(sh('sed -i s/a/b/ a.js && npm test'))).toBe('passed');
  expect(verdictOf(sh('npm test && sed -i s/a/b/ a.js'))).toBe('stale');
  expect(verdictOf(sh('npm test'), sh('rm gone.js', 1), edit('/tmp/notes.md'))).toBe('passed');
  expect(summaryOf(sh('touch a.js && npm test', 1)).changedPaths).toEqual(['/work/shop/a.js']);
});

const LONG = '1a2b3c4d'.repeat(5);
const MESSAGE = `"$(cat <<'EOF'\nRound the tax (don't truncate)\n\nBecause.\nEOF\n)"`;

test.each([
  [['1a2b3c4 Round'], sh('git commit -am Round', 0, '[main 1a2b3c4] Round\n 1 file changed')],
  [['1a2b3c4 Round'], sh('git -C api commit -m Round && git push', 1, '[main (root-commit) 1a2b3c4] Round\nrejected')],
  [['1a2b3c4 [T-1] Round'], sh('git commit -m Round', 0, '[STARTED] lint\n[detached HEAD 1a2b3c4] [T-1] Round')],
  [['1a2b3c4 One', '5e6f7a8 Two'], sh('git commit -m One; git commit -m Two', 0, '[a 1a2b3c4] One\n[a 5e6f7a8] Two')],
  [['null One', '5e6f7a8 Two'], sh('git commit -qm One && git commit -m Two', 0, '[a 5e6f7a8] Two')],
  [['1a2b3c4 Picked'], sh('git cherry-pick 9999999', 0, '[main 1a2b3c4] Picked')],
  [['1a2b3c4 Release'], sh('./scripts/commit.sh', 0, '[main 1a2b3c4] Release')],
  [["null Round the tax (don't truncate)"], sh(`git commit -q -m ${MESSAGE}`)],
  [['null Round'], sh('git commit -q -F - <<EOF\nRound\n\nBody\nEOF')],
  [['null Round'], sh('git commit --message=Round 2>&1 | tail -1', 0, ' create mode 100644 a.js')],
  [['null Round'], sh('git commit -qm Round && git push', 1, 'To example.com:shop\n ! [rejected]')],
  [
    ['1a2b3c4 Round'],
    sh('git commit -qm Round && git log --oneline -2', 0, '1a2b3c4 (HEAD -> main) Round\n9999999 Old'),
  ],
  [
    [`${LONG} Round`],
    sh('git commit -qm Round'),
    sh('git log -1', 0, `commit ${LONG}\nAuthor: a\nDate:   b\n\n    Round`),
  ],
  [[`${LONG} Round`], sh('git commit -qm Round && git rev-parse HEAD', 0, LONG)],
  [['1a2b3c4 Round'], sh('git commit -qm Round'), sh('git push', 0, '   9999999..1a2b3c4  main -> main')],
  [['null Round'], sh('git commit -qm Round'), sh('git checkout main'), sh('git rev-parse HEAD', 0, LONG)],
  [
    ['1a2b3c4 Round', 'null Round amends'],
    sh('git commit -m Round', 0, '[a 1a2b3c4] Round'),
    sh('git commit -q --amend --no-edit'),
  ],
  [['5e6f7a8 Round amends'], sh('git commit --amend --no-edit', 0, '[a 5e6f7a8] Round')],
  [['null Round'], ['Shell', { command: 'git commit -m Round' }, {}]],
  [[], sh('git commit -m Round', 1, 'nothing to commit')],
  [[], sh('git commit -m Round | tail -1', 0, 'nothing to commit, working tree clean')],
  [[], sh('git commit --dry-run -m Round')],
  [[], sh('grep commit old.txt', 0, '[main 1a2b3c4] Round')],
  [[], sh('echo "git commit -m Round"')],
])('commits %#: %j', (expected, ...calls) => {
  const { commits } = summaryOf(...calls);
  expect(commits.map(({ hash, subject, amends }) => `${hash} ${subject}${amends ? ' amends' : ''}`)).toEqual(expected);
});

const URL = 'https://github.com/acme/shop/pull/12';

test.each([
  [URL, sh(`gh pr create --title Round --body ${MESSAGE}`, 0, `Warning: see ${URL}3\n${URL}`)],
  [URL, sh('git commit -qm Round && gh pr create --fill', 0, URL)],
  [URL, sh('gh api repos/acme/shop/pulls -f title=Round', 0, `{"html_url":"${URL}"}`)],
  [URL, tool('mcp__github__create_pull_request', { title: 'Round' }, { url: URL })],
  [
    'https://git.example.com/a/b/-/merge_requests/12',
    sh('glab mr create -t Round', 0, ' https://git.example.com/a/b/-/merge_requests/12'),
  ],
])('a pull request is kept: %#', (url, call) => {
  expect(summaryOf(call).pullRequests).toEqual([{ url, number: 12, title: 'Round' }]);
});

test('one that was only looked at, or was there already, is not', () => {
  const again = sh(
    'gh pr create -t Round',
    1,
    `a pull request for branch "a" into branch "main" already exists:\n${URL}`,
  );
  expect(summaryOf(sh('gh pr view 12', 0, URL), again).pullRequests).toEqual([]);
});

test('no secret is kept with a product or a check', () => {
  const secret = `ghp_${'aB3d'.repeat(9)}`;
  const summary = summaryOf(
    sh(`git commit -m "Use ${secret}" && gh pr create -t ${secret}`, 0, `[a 1a2b3c4] Use ${secret}\n${URL}`),
    sh(`git commit -qm ${secret} && touch ${secret}.js`),
    sh(`cd ${secret} && npm test -- -t ${secret} | tail`, 0, `> jest ${secret}\n1 failing`),
  );
  expect(summary).toMatchObject({ verification: 'failed', commits: [{ hash: '1a2b3c4' }, { hash: null }] });
  expect(JSON.stringify(summary)).not.toContain('aB3daB3d');
});
