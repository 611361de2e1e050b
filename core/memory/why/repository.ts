// What git knows of a commit, a line and a file's former names.

import type { Git } from '../../base/operations/git.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';

export interface GitCommit {
  hash: string;
  subject: string;
  /** The author's time, which amending and rebasing keep. */
  time: number;
  files: string[];
}

const LOG = [
  'log',
  '--no-show-signature',
  '--no-color',
  '--no-ext-diff',
  '--name-only',
  '-z',
  '--format=%x01%H %at %s',
];
/** Windows allows a command line of 32,767 characters. */
const MOST_PATHS = 100;

/** Empty where git does not know the revision, or the folder is no repository. */
async function log(git: Git, ...words: string[]): Promise<GitCommit[]> {
  const output = await git(...LOG, ...words).catch((error) => {
    if (error instanceof MioError && error.code === 'io') return '';
    throw error;
  });
  return output
    .split('\x01')
    .slice(1)
    .map((entry) => {
      const [head = '', ...files] = entry.split(/\0\n?/);
      const [hash = '', seconds, ...subject] = head.split(' ');
      return { hash, subject: subject.join(' '), time: Number(seconds) * 1000, files: files.filter(Boolean) };
    });
}

export async function commitNamed(git: Git, revision: string): Promise<GitCommit | undefined> {
  if (revision.startsWith('-')) return undefined;
  const [commit] = await log(git, '-1', '--root', '--no-renames', `${revision}^{commit}`, '--');
  return commit;
}

/** When each file was last committed, as of a revision. */
export async function lastCommitted(git: Git, revision: string, files: string[]): Promise<Map<string, number>> {
  const commits = await log(git, '-200', '--no-renames', revision, '--', ...files.slice(0, MOST_PATHS));
  return new Map(commits.toReversed().flatMap((commit) => commit.files.map((file) => [file, commit.time])));
}

export async function namesOf(git: Git, file: string): Promise<string[]> {
  const commits = await log(git, '-500', '--follow', '--', file);
  return [...new Set([file, ...commits.flatMap(({ files }) => files)])];
}

/** Blame passes the working copy through the repository's filters, which are commands. */
async function withoutFilters(git: Git): Promise<string[]> {
  const names = await git('config', '-z', '--name-only', '--get-regexp', '^filter\\..*\\.(clean|process|required)$');
  const settings = names.split('\0').filter(Boolean);
  if (settings.some((name) => name.includes('=')))
    throw new MioError('unsupported', say('A git filter has "=" in its name.'));
  return settings.flatMap((name) => ['-c', `${name}=`]);
}

/** The commit that last changed a line, and the file's name then. Undefined for a line that is not committed. */
export async function blame(git: Git, file: string, line: number): Promise<{ hash: string; file: string } | undefined> {
  const words = ['blame', '--porcelain', '--no-textconv', '-w', '-M', '-L', `${line},${line}`, '--', file];
  const output = await git(...(await withoutFilters(git)), ...words).catch((error) => {
    const lines = /has only (\d+) lines?/.exec(String(error))?.[1];
    if (lines)
      throw new MioError(
        'invalid_input',
        say('{file} has only {lines|# line|# lines}.', { file, lines: Number(lines) }),
      );
    if (/no such (?:path|ref)|not a git repository/i.test(String(error))) return '';
    throw error;
  });
  const hash = /^[\da-f]+/.exec(output)?.[0];
  if (!hash || /^0+$/.test(hash)) return undefined;
  return { hash, file: /^filename ([^"].*)/m.exec(output)?.[1] ?? file };
}
