import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { getTurn } from '../../agents/turns/rows.ts';
import { type Git, gitIn, hasGit } from '../../base/operations/git.ts';
import type { Call } from '../../base/operations/handlers.ts';
import { repositoryPath } from '../../base/projects/identity.ts';
import { realFolder } from '../../base/projects/locate.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { redact } from '../../base/redaction/redact.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import type { Story, StoryTurn } from '../../contract/recap.ts';
import type { Commit } from '../../contract/turns.ts';
import { projectRoots } from '../search/freshness.ts';
import { blame, commitNamed, type GitCommit, lastCommitted, namesOf } from './repository.ts';
import { tell } from './telling.ts';
import { changesSince, changesTo, filesNamed, firstMention, leadingUpTo, makerOf, type Searching } from './trace.ts';

interface Place extends Searching {
  root: string | undefined;
  /** Where a relative path begins. */
  cwd: string | undefined;
  git: Git | undefined;
  now: number;
}

interface Found extends Pick<Story, 'commit' | 'matchedBy'> {
  first?: { id: string; role: StoryTurn['role'] };
  changers: string[];
}

const HASH = /^[\da-f]{4,64}$/i;
/** As compilers, editors and GitHub write it: `:12`, `:12:5`, `:12-20`, `#L12`. */
const WITH_LINE = /^(.+?)(?::|#L)(\d{1,9})(?:[:-]L?\d+)?:?$/;

function placeOf(input: ParsedInput<'sessions.why'>, call: Call): Place {
  const { store, machine } = call.mio;
  const project = scopedProject(call, input);
  const folders = project ? [project.root ?? [], projectRoots(store, project.id)].flat() : [];
  const root = folders.find((folder) => existsSync(folder));
  const isInside = root && call.caller.cwd && !isAbsolute(repositoryPath(root, null, call.caller.cwd));
  const git = root && hasGit(call) ? gitIn(root, call) : undefined;
  return {
    store,
    projectId: project?.id ?? null,
    root,
    cwd: (isInside && call.caller.cwd) || root,
    git,
    now: machine.now(),
  };
}

const sameHash = (one: string | null, other: string) => one && (one.startsWith(other) || other.startsWith(one));

/** `file` narrows the commit to one of its files. */
async function behindCommit(place: Place, hash: string, known: GitCommit | undefined, file?: string): Promise<Found> {
  const { store, git } = place;
  const maker = makerOf(place, hash, known);
  const files = file ? [file] : known?.files.length ? known.files : undefined;
  const committed = known && files && git && (await lastCommitted(git, `${known.hash}^`, files));
  const changes = committed ? changesSince(place, files, committed, known.time) : [];
  const commit: Commit | null = known
    ? { hash: known.hash, subject: redact(known.subject) }
    : (maker?.turn.commits.find((made) => sameHash(made.hash, hash)) ?? null);
  if (maker) {
    const { turn, matchedBy } = maker;
    const nearby = changes.filter(({ session_id, branch }) => session_id === turn.sessionId || branch === turn.branch);
    const changers = [...leadingUpTo(store, turn, files), ...nearby.map(({ id }) => id)];
    return { commit, matchedBy, first: { id: turn.id, role: 'committed' }, changers };
  }
  if (changes.length > 0) return { commit, matchedBy: 'files', changers: changes.map(({ id }) => id) };
  const mention = firstMention(place, hash);
  if (!mention) return { commit, matchedBy: null, changers: [] };
  const first = { id: mention.id, role: 'mentioned' as const };
  return { commit: commit ?? { hash, subject: '' }, matchedBy: 'mention', first, changers: [] };
}

async function behindFile(place: Place, file: string): Promise<Found> {
  const names = place.git && !isAbsolute(file) ? await namesOf(place.git, file) : [file];
  return { commit: null, matchedBy: null, changers: changesTo(place, names).map(({ id }) => id) };
}

async function behindLine(place: Place, file: string, line: number): Promise<Found> {
  const { git } = place;
  if (!git || isAbsolute(file)) return behindFile(place, file);
  const blamed = await blame(git, file, line);
  if (blamed) return behindCommit(place, blamed.hash, await commitNamed(git, blamed.hash), blamed.file);
  const committed = (await lastCommitted(git, 'HEAD', [file])).get(file);
  return { commit: null, matchedBy: null, changers: changesTo(place, [file], committed).map(({ id }) => id) };
}

/** As turns store it. Undefined when it is neither on the disk nor among the files that they changed. */
function fileAt(place: Place, typed: string): string | undefined {
  const { root, cwd } = place;
  const stored = (from: string) => repositoryPath(root ?? null, realFolder(from), typed) || typed;
  const paths = root && cwd ? [stored(cwd), stored(root)] : [typed];
  const exists = (path: string) => root !== undefined && !isAbsolute(path) && existsSync(resolve(root, path));
  return paths.find((path) => exists(path) || changesTo(place, [path]).length > 0);
}

function fileByName(place: Place, name: string): string {
  const [path, ...others] = filesNamed(place, name);
  if (others.length > 0)
    throw new MioError('ambiguous', say('"{name}" could be {names|, }.', { name, names: [path, ...others] }));
  if (path) return path;
  throw new MioError('not_found', say('"{name}" is neither a commit nor a file of this project.', { name }));
}

async function find(place: Place, target: string): Promise<Found & Pick<Story, 'file' | 'line'>> {
  const [, name = target, number] = WITH_LINE.exec(target) ?? [];
  const line = number ? Number(number) : null;
  if (line === 0) throw new MioError('invalid_input', say('Lines are counted from 1.'));
  const path = fileAt(place, name);
  if (!path && !line) {
    const known = place.git && (await commitNamed(place.git, target));
    const hash = known?.hash ?? (HASH.test(target) && target.toLowerCase());
    if (hash) return { file: null, line, ...(await behindCommit(place, hash, known)) };
  }
  const file = path ?? fileByName(place, name);
  return { file, line, ...(await (line ? behindLine(place, file, line) : behindFile(place, file))) };
}

export async function storyOf(input: ParsedInput<'sessions.why'>, call: Call): Promise<Story> {
  const { store } = call.mio;
  const { file, line, commit, matchedBy, first, changers } = await find(placeOf(input, call), input.target);
  const others = store.all<{ id: string; role: 'changed' }>(
    `SELECT id, 'changed' AS role FROM turns WHERE id IN (SELECT value FROM json_each(?)) ORDER BY started_at, seq`,
    JSON.stringify(changers.filter((id) => id !== first?.id)),
  );
  const omitted = Math.max(0, others.length + (first ? 1 : 0) - input.limit);
  const turns = [...(first ? [first] : []), ...others.slice(omitted)].flatMap(({ id, role }) => {
    const turn = getTurn(store, id);
    return turn ? [tell(store, turn, role, file)] : [];
  });
  return { file, line, commit, matchedBy, turns, omitted };
}
