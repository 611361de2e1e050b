import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { sandbox } from '../../support/sandbox.ts';

export const ORIGIN = 'git@example.com:me/shop.git';

const setOrigin = (folder, url) => appendFileSync(join(folder, '.git/config'), `[remote "origin"]\n\turl = ${url}\n`);

/** A home whose project is a clone of `ORIGIN`. */
export function machine() {
  const box = sandbox({ env: { GIT_TEST_FSYNC: '0' } });
  setOrigin(box.project, ORIGIN);
  return {
    ...box,
    /** A clone of another repository that all machines have. */
    clone(name) {
      const folder = box.repository(name);
      setOrigin(folder, `git@example.com:me/${name}.git`);
      return folder;
    },
    sync: () => box.invoke('sync.run'),
    record: async (content, fields = {}) => (await box.invoke('memory.record', { content, ...fields })).id,
    texts: () => box.mio.store.all('SELECT content FROM notes ORDER BY content').map(({ content }) => content),
    prompts: () => box.mio.store.all('SELECT prompt FROM turns ORDER BY prompt').map(({ prompt }) => prompt),
  };
}

export async function joining(remote, name, passphrase = undefined) {
  const box = machine();
  await box.invoke('sync.init', { remote, name, passphrase });
  return box;
}

/** Machines that sync through one folder. */
export async function linked(...names) {
  const remote = join(sandbox().home, 'remote');
  const machines = [];
  for (const name of names) machines.push(await joining(remote, name));
  return { remote, machines };
}

export async function syncAll(machines) {
  for (const box of [...machines, ...machines.slice(0, -1)]) await box.sync();
}

export const gitAt = (repository, words, input = undefined) =>
  execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', `--git-dir=${repository}`, ...words], {
    env: { PATH: process.env.PATH },
    input,
    stdio: 'pipe',
  });

/** The text of every object in a repository, whether or not a branch leads to it. */
export function everythingIn(repository) {
  const all = gitAt(repository, ['cat-file', '--batch-all-objects', '--batch']);
  const texts = [];
  for (let at = 0; at < all.length; ) {
    const start = all.indexOf('\n', at) + 1;
    const end = start + Number(all.toString('latin1', at, start).split(' ')[2]);
    const bytes = all.subarray(start, end);
    texts.push((bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes) : bytes).toString());
    at = end + 1;
  }
  return texts.join('\n');
}

export const filesIn = (remote) => gitAt(remote, ['ls-tree', '--name-only', 'mio-sync']).toString().trim().split('\n');

/** Commits to the remote as someone else would: `changes` maps names to bytes, or to the `oid` of some. */
export function tamper(remote, changes) {
  const listed = gitAt(remote, ['ls-tree', 'mio-sync']).toString();
  const kept = listed.split('\n').filter((line) => line && !(line.split('\t')[1] in changes));
  const oidOf = (bytes) => bytes.oid ?? `${gitAt(remote, ['hash-object', '-w', '--stdin'], bytes)}`.trim();
  const added = Object.entries(changes).map(([name, bytes]) => `100644 blob ${oidOf(bytes)}\t${name}`);
  const tree = `${gitAt(remote, ['mktree'], `${[...kept, ...added].join('\n')}\n`)}`.trim();
  gitAt(remote, ['update-ref', 'refs/heads/mio-sync', `${gitAt(remote, ['commit-tree', '-m', 'x', tree])}`.trim()]);
}
