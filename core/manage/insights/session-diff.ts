import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { type Git, gitIn } from '../../base/operations/git.ts';
import type { Call } from '../../base/operations/handlers.ts';
import { getProject } from '../../base/projects/catalog.ts';
import { locate } from '../../base/projects/locate.ts';
import { IN_PROJECT } from '../../base/projects/sql.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Store } from '../../base/store/store.ts';
import { MioError } from '../../contract/errors.ts';
import type { SessionDiff } from '../../contract/insight-activity.ts';
import { say } from '../../contract/message.ts';
import { namedOwner } from '../../supervision/sessions/choose.ts';
import type { Span } from './rows.ts';

const MAX_PATCH_CHARACTERS = 1_000_000;

/** Windows allows a command line of 32,767 characters. */
const PATHS_PER_CALL = 100;

/** For plumbing, since `git diff` rewrites the index. No driver that the repository names is run. */
const DIFF_OPTIONS = ['--no-ext-diff', '--no-textconv', '--no-color', '--no-renames'];

const STATUSES: Record<string, 'added' | 'deleted'> = { A: 'added', D: 'deleted' };

interface ChangingTurn {
  session_id: string;
  host: string;
  cwd: string | null;
  project_id: string | null;
  files: string;
  started_at: number;
}

function turnsOfSession(store: Store, span: Span, sessionId: string | undefined): [ChangingTurn, ...ChangingTurn[]] {
  const id =
    sessionId ??
    store.get<ChangingTurn>(
      `SELECT session_id FROM turns WHERE ${IN_PROJECT} AND files != '[]' ORDER BY started_at DESC LIMIT 1`,
      span,
    )?.session_id;
  if (!id)
    throw new MioError('not_found', say('No session has changed a file here. "mio observe --once" reads history.'));
  const [latest, ...earlier] = store.all<ChangingTurn>(
    `SELECT session_id, host, cwd, project_id, files, started_at FROM turns WHERE session_id = ?
     ORDER BY files = '[]', started_at DESC`,
    id,
  );
  if (!latest) throw new MioError('not_found', say('There is no session {id}. "mio sessions" lists them.', { id }));
  return [latest, ...earlier];
}

/** The session's own worktree, else any that its project still has. */
function repositoryOf({ mio }: Call, { cwd, project_id }: ChangingTurn): string {
  const folders = [cwd, ...(project_id ? getProject(mio.store, project_id).roots : [])];
  const found = folders.flatMap((folder) => (folder && existsSync(folder) ? locate(folder, mio.machine.home) : []));
  const root = found.find(({ gitFolder }) => gitFolder)?.root;
  if (!root)
    throw new MioError(
      'unsupported',
      say("The session's folder ({cwd}) is not in a git repository.", { cwd: cwd ?? say('unknown') }),
    );
  return root;
}

/** The commit from before the session, so that what it committed shows too. `HEAD` if there is none, or none since. */
async function refBefore(git: Git, startedAt: number): Promise<string> {
  const latest = async (...filter: string[]) =>
    (
      await git('rev-list', '-1', '--first-parent', '--abbrev-commit', '--ignore-missing', ...filter, 'HEAD', '--')
    ).trim();
  const before = await latest(`--min-age=${Math.floor(startedAt / 1000)}`);
  return before && before !== (await latest()) ? before : 'HEAD';
}

async function treeOf(git: Git, ref: string): Promise<string> {
  const tree = (await git('rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{tree}`)).trim();
  if (tree) return tree;
  if (ref !== 'HEAD')
    throw new MioError('not_found', say('"{ref}" is not a branch, tag or commit of this repository.', { ref }));
  // Before the first commit, everything is new.
  return (await git('hash-object', '-t', 'tree', '/dev/null')).trim();
}

function countLines(numstat: string | undefined): { added: number | null; removed: number | null } {
  const [added, removed] = (numstat || '0\t0').split('\t', 2).map((count) => (count === '-' ? null : Number(count)));
  return { added: added ?? null, removed: removed ?? null };
}

async function compare(git: Git, tree: string, paths: string[]): Promise<Pick<SessionDiff, 'files' | 'patch'>> {
  const diff = (...format: string[]) => git('diff-index', ...DIFF_OPTIONS, ...format, tree, '--', ...paths);
  const counts = new Map(
    (await diff('--numstat', '-z')).split('\0').map((line) => [line.replace(/^\S+\t\S+\t/, ''), line]),
  );
  const letters = new Map(
    [...(await diff('--name-status', '-z')).matchAll(/(\w)\0([^\0]+)\0/g)].map(([, letter, path]) => [path, letter]),
  );
  const listed = async (...filter: string[]) =>
    (await git('ls-files', '-z', '--others', ...filter, '--', ...paths)).split('\0');
  const [untracked, shown] = [await listed(), await listed('--exclude-standard')];
  const files: SessionDiff['files'] = [];
  let patch = await diff('--patch');
  for (const path of paths) {
    const line = counts.get(path);
    if (untracked.includes(path)) {
      const asNew = (format: string) =>
        git('diff', '--no-index', ...DIFF_OPTIONS, format, '--', '/dev/null', `./${path}`);
      files.push({ path, status: 'untracked', ...countLines(await asNew('--numstat')) });
      // An ignored file, such as .env, is named but not shown.
      if (shown.includes(path))
        patch += (await asNew('--patch')).replace(/^(diff|\+\+\+) .*/gm, (head) => head.replaceAll('/./', '/'));
    } else {
      const status = line ? (STATUSES[letters.get(path) ?? ''] ?? 'modified') : 'unchanged';
      files.push({ path, status, ...countLines(line) });
    }
  }
  return { files, patch };
}

export async function diffSession(
  call: Call,
  span: Span,
  sessionId: string | undefined,
  chosenRef: string | undefined,
): Promise<SessionDiff> {
  const turns = turnsOfSession(call.mio.store, span, sessionId && namedOwner(call.mio, sessionId));
  const [latest] = turns;
  const root = repositoryOf(call, latest);
  const git = gitIn(root, call);
  const ref = chosenRef ?? (await refBefore(git, Math.min(...turns.map(({ started_at }) => started_at))));
  const tree = await treeOf(git, ref);
  const { inside = [], outside = [] } = Object.groupBy(
    turns.flatMap(({ files, project_id }) => (JSON.parse(files) as string[]).map((path) => ({ path, project_id }))),
    ({ path, project_id }) =>
      project_id !== latest.project_id || isAbsolute(path) || path.split('/').includes('..') ? 'outside' : 'inside',
  );
  const distinct = (entries: { path: string }[]) => [...new Set(entries.map(({ path }) => path))].sort();
  const paths = distinct(inside);
  const files: SessionDiff['files'] = [];
  let patch = '';
  for (let at = 0; at < paths.length; at += PATHS_PER_CALL) {
    const part = await compare(git, tree, paths.slice(at, at + PATHS_PER_CALL));
    files.push(...part.files);
    if (patch.length <= MAX_PATCH_CHARACTERS) patch += part.patch;
  }
  for (const path of distinct(outside)) files.push({ path, status: 'outside', added: null, removed: null });
  const truncated = patch.length > MAX_PATCH_CHARACTERS;
  if (truncated) patch = patch.slice(0, patch.lastIndexOf('\n', MAX_PATCH_CHARACTERS) + 1);
  return { sessionId: latest.session_id, host: latest.host, root, ref, files, patch: redact(patch), truncated };
}
