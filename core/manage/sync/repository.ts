// The remote's one branch, by way of a bare copy here. No commit has a parent, so there is no history to keep what was
// forgotten. The copy is shallow, which has git compare whole trees and so move only the files that differ.
import { appendFileSync, existsSync, globSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { privateFolder } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';
import { codeOf, MioError, messageOf } from '../../contract/errors.ts';
import { type Message, say } from '../../contract/message.ts';
import { BRANCH, dropUnreachable, isFolder, REF, removeStaleLock, sweepFolder } from './folder-remote.ts';
import type { RunGit } from './git.ts';

const ANSWER_MS = 60_000;

export interface Entry {
  mode: string;
  type: string;
  oid: string;
  size: number;
  name: string;
}

export interface Tip {
  /** Undefined while the remote has no such branch. */
  commit: string | undefined;
  entries: Entry[];
}

function parseEntry(line: string): Entry {
  const tab = line.indexOf('\t');
  const [mode = '', type = '', oid = '', size] = line.slice(0, tab).split(/ +/);
  return { mode, type, oid, size: Number(size), name: line.slice(tab + 1) };
}

/** For the holder of the sync lock alone. */
export class Repository {
  readonly #git: RunGit;
  readonly #copy: string;
  readonly #remote: string;

  constructor(machine: Machine, git: RunGit, remote: string) {
    this.#git = git;
    this.#copy = join(privateFolder(machine, 'sync'), 'copy.git');
    this.#remote = remote;
  }

  async fetch(): Promise<Tip> {
    await this.#prepare();
    const offered = await this.#offered();
    if (!offered) return { commit: undefined, entries: [] };
    let commit = await this.#held();
    if (commit !== offered) {
      const options = ['--quiet', '--depth=1', '--no-tags', '--no-auto-gc', '--no-recurse-submodules'];
      await this.#explained(say('could not be read, and may be damaged'), [
        'fetch',
        ...options,
        this.#remote,
        `+${REF}:${REF}`,
      ]);
      commit = await this.#held();
    }
    const listing = await this.#text(['ls-tree', '-l', '-z', commit]);
    return { commit, entries: listing.split('\0').filter(Boolean).map(parseEntry) };
  }

  read({ oid }: Entry): Promise<Buffer> {
    return this.#git(this.#copy, ['cat-file', 'blob', oid]);
  }

  async add(name: string, bytes: Uint8Array): Promise<Entry> {
    const oid = await this.#text(['hash-object', '-w', '--stdin'], bytes);
    return { mode: '100644', type: 'blob', oid, size: bytes.length, name };
  }

  /** Makes `entries` the branch's files. False when another machine has pushed since `from`. */
  async push(from: Tip, entries: Entry[]): Promise<boolean> {
    const listing = entries.map(({ mode, type, oid, name }) => `${mode} ${type} ${oid}\t${name}\0`).join('');
    const tree = await this.#text(['mktree', '-z'], listing);
    const commit = await this.#text(['commit-tree', '--no-gpg-sign', '-m', 'Sync', tree]);
    if (isFolder(this.#remote)) removeStaleLock(this.#remote);
    const options = ['--quiet', '--no-verify', '--no-signed', `--force-with-lease=${REF}:${from.commit ?? ''}`];
    try {
      const refusal = say('did not take the changes. It must let you force-push the branch {branch}', {
        branch: BRANCH,
      });
      await this.#explained(refusal, ['push', ...options, this.#remote, `${commit}:${REF}`]);
    } catch (error) {
      if (/cannot lock ref/.test(messageOf(error)) || (await this.#offered()) !== from.commit) return false;
      throw error;
    }
    writeFileSync(join(this.#copy, 'shallow'), `${commit}\n`);
    await this.#text(['update-ref', REF, commit]);
    return true;
  }

  /** Deletes what the branch no longer holds: here, and in a remote that is a folder. */
  async sweep(): Promise<void> {
    await dropUnreachable(this.#git, this.#copy);
    if (isFolder(this.#remote)) await sweepFolder(this.#git, this.#remote);
  }

  /** After a failure. The next sync fetches the copy anew. */
  async discardIfDamaged(): Promise<void> {
    try {
      await this.#text(['fsck', '--no-dangling', '--no-progress']);
    } catch (error) {
      if (codeOf(error) === 'io') this.discard();
    }
  }

  discard(): void {
    rmSync(this.#copy, { recursive: true, force: true, maxRetries: 3 });
  }

  async #prepare(): Promise<void> {
    // Left by a git that was killed.
    for (const lock of globSync(['*.lock', 'refs/heads/*.lock'], { cwd: this.#copy })) rmSync(join(this.#copy, lock));
    if (existsSync(join(this.#copy, 'objects'))) return;
    await this.#text(['init', '--bare', '--quiet', '--template=']);
    // The files are compressed already, and no two are alike.
    appendFileSync(join(this.#copy, 'config'), '[core]\n\tcompression = 0\n[pack]\n\twindow = 0\n');
  }

  #held(): Promise<string> {
    return this.#text(['for-each-ref', '--format=%(objectname)', REF]);
  }

  async #offered(): Promise<string | undefined> {
    const listed = await this.#explained(say('cannot be reached'), ['ls-remote', this.#remote, REF], ANSWER_MS);
    return listed
      .split('\n')
      .find((line) => line.endsWith(`\t${REF}`))
      ?.split('\t')[0];
  }

  async #text(words: string[], input: string | Uint8Array = ''): Promise<string> {
    return (await this.#git(this.#copy, words, { input })).toString().trim();
  }

  async #explained(trouble: Message, words: string[], limitMs?: number): Promise<string> {
    try {
      return (await this.#git(this.#copy, words, limitMs ? { limitMs } : {})).toString();
    } catch (cause) {
      if (codeOf(cause) !== 'io') throw cause;
      const said = messageOf(cause).split(/\r?\n\s*\n/)[0];
      throw new MioError(
        'io',
        say('{remote} {trouble}. Nothing here is lost. Git said: {said}', { remote: this.#remote, trouble, said }),
        { cause },
      );
    }
  }
}
