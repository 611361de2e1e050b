import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';

/** Where a folder stands, read from the disk alone: git need not be installed. */
export interface Location {
  /** The worktree that holds the folder; outside a repository, the folder itself. */
  root: string;
  /** The same for every worktree of one repository. */
  mainRoot: string;
  /** The repository's shared `.git` folder; null outside a repository. */
  gitFolder: string | null;
  branch: string | null;
}

function readTrimmed(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return undefined;
  }
}

/** Resolves links in as much of the path as still exists. A path from another system is left alone. */
export function realFolder(folder: string): string {
  if (!isAbsolute(folder)) return folder;
  try {
    return realpathSync.native(folder);
  } catch {
    const parent = dirname(folder);
    return parent === folder ? folder : join(realFolder(parent), basename(folder));
  }
}

export function* folderAndParents(folder: string): Generator<string> {
  yield folder;
  if (isAbsolute(folder) && dirname(folder) !== folder) yield* folderAndParents(dirname(folder));
}

function ownGitFolder(root: string): string | undefined {
  const dotGit = join(root, '.git');
  if (!existsSync(dotGit)) return undefined;
  if (statSync(dotGit).isDirectory()) return existsSync(join(dotGit, 'HEAD')) ? dotGit : undefined;
  const target = /^gitdir: (.+)/.exec(readTrimmed(dotGit) ?? '')?.[1];
  return target && resolve(root, target);
}

function repositoryAt(root: string): Location | undefined {
  const own = ownGitFolder(root);
  if (!own) return undefined;
  // A pruned worktree has lost its `commondir` file, but its path still names the repository.
  const common = readTrimmed(join(own, 'commondir')) ?? (basename(dirname(own)) === 'worktrees' ? '../..' : undefined);
  const gitFolder = realFolder(resolve(own, common ?? '.'));
  const holder = /^\.(git|bare)$/.test(basename(gitFolder)) ? dirname(gitFolder) : gitFolder;
  const branch = /^ref: refs\/heads\/(?!\.invalid$)(.+)/.exec(readTrimmed(join(own, 'HEAD')) ?? '')?.[1] ?? null;
  return { root, mainRoot: common ? holder : root, gitFolder, branch };
}

export function locate(folder: string, home: string): Location {
  const start = realFolder(folder);
  const realHome = realFolder(home);
  for (const candidate of isAbsolute(start) ? folderAndParents(start) : []) {
    // A dotfiles repository in the home folder would otherwise swallow every plain folder below it.
    if (candidate === realHome && candidate !== start) break;
    const repository = repositoryAt(candidate);
    if (repository) return repository;
  }
  return { root: start, mainRoot: start, gitFolder: null, branch: null };
}

/** Host and path of a remote, the same over SSH and HTTPS, without credentials. */
export function remoteOf(url: string): string {
  return url
    .replace(/^\w[\w+]*:\/\//, '')
    .replace(/^[^/]*@/, '')
    .replace(/:(\d+\/|\/)?/, '/')
    .replace(/\/?(\.git)?\/?$/, '');
}

/** By name. */
export function remotesOf({ gitFolder }: Location): Map<string, string> {
  const config = (gitFolder && readTrimmed(join(gitFolder, 'config'))) ?? '';
  const found = config.matchAll(/^\s*\[remote "(.+)"\][^[]*?^\s*url\s*=\s*"?([^"\r\n]*[^"\s])/gm);
  return new Map(Array.from(found, ([, name = '', url = '']) => [name, remoteOf(url)]));
}

export function originOf(location: Location): string | null {
  return remotesOf(location).get('origin') ?? null;
}

/** The linked worktrees that git has on record, which includes deleted ones until they are pruned. */
export function worktreesOf({ gitFolder }: Location): string[] {
  const records = gitFolder && join(gitFolder, 'worktrees');
  if (!records || !existsSync(records)) return [];
  return readdirSync(records).flatMap((name) => {
    const dotGit = readTrimmed(join(records, name, 'gitdir'));
    return dotGit ? realFolder(dirname(resolve(records, name, dotGit))) : [];
  });
}

/** The repository that has this one as a submodule. */
export function superproject({ root, gitFolder }: Location, home: string): Location | undefined {
  if (!gitFolder || dirname(root) === root) return undefined;
  const outer = locate(dirname(root), home);
  const listed = (outer.gitFolder && readTrimmed(join(outer.root, '.gitmodules'))) ?? '';
  const paths = Array.from(listed.matchAll(/^\s*path\s*=\s*"?([^"\r\n]*[^"\s])/gm), ([, path = '']) => path);
  return paths.some((path) => resolve(outer.root, path) === root) ? outer : undefined;
}
