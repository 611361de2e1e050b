import { posix } from 'node:path';
import { optionValues, readArguments } from '../../base/shell/options.ts';
import type { SimpleCommand } from '../../base/shell/shell.ts';
import { pathFrom } from '../../base/shell/words.ts';
import { programName } from '../../base/shell/wrappers.ts';
import { gitCall } from './git-call.ts';

/** Stands for files that a command changes without naming them. */
const SOME = ['*'];
const NO_VALUES = /^$/;

/** Formatters and fixers, each with the words that make it write. */
const REWRITERS: [program: RegExp, writes: RegExp][] = [
  [/^(?:prettier|biome|gofmt|gofumpt|goimports|shfmt)$/, / (?:-[a-z]?w|--write|--fix|--apply) /],
  [/^(?:eslint|oxlint|stylelint|ruff|golangci-lint|cargo|swiftlint)$/, / --fix /],
  [/^(?:clang-format|autopep8|yapf|google-java-format)$/, / (?:-i|--in-place|--replace) /],
  [/^rubocop$/, / (?:-[aA]|--autocorrect\S*) /],
  [/^(?:black|isort|rustfmt|oxfmt)$/, / /],
  [/^(?:ruff|cargo|go|dotnet|deno|dart|mix|terraform|zig|dprint)$/, /^ (?:\+\S+ )?(?:fmt|format|fix) /],
  [
    /^(?:npm|pnpm|yarn|bun|make|just|task|mise|mvnw?|gradlew?)$/,
    / (?:fmt|format|fix|prettier(?= .*--write)|\w+[:-](?:fix|write)|--fix|spotless:?[aA]pply|ktlintFormat) /,
  ],
];
const ONLY_COMPARES = / --(?:check\S*|diff|verify-no-changes|dry-run|version|help) /;
const REWRITER_VALUED = /^(?:-c|--(?:config|ignore-path|ext|line-length|manifest-path))$/;
const SCRIPT_WRITES =
  /\bopen\([^()\n]{1,200}, ?(?:mode=)?['"][wa]b?['"]|\.write_(?:text|bytes)\(|\b(?:write|append)FileSync\(|\b(?:File|Bun)\.write\(/;
const WRITTEN_NAME =
  /\bopen\(['"]([^'"\n]+)['"], ?(?:mode=)?['"][wa]|Path\(['"]([^'"\n]+)['"]\)\.write_|(?:FileSync|(?:File|Bun)\.write)\(['"]([^'"\n]+)['"]/g;
const BUILD_OUTPUT = /(?:^|\/)(?:dist|build|out|target|bin|obj|coverage|tmp|\.next|\.turbo|test-results)(?:\/\*?)?$/;

const hasExtension = (word: string) => /\.\w+$/.test(word);
const orSome = (paths: string[]) => (paths.length > 0 ? paths : SOME);

/** The files of a patch in the format of `apply_patch`. */
export function patchedPaths(patch: string): string[] {
  const headings = patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm);
  return Array.from(headings, ([, path = '']) => path.trim());
}

function diffedPaths(diff = ''): string[] {
  const headings = diff.matchAll(/^--- (?:a\/)?(\S+).*\n\+\+\+ (?:b\/)?(\S+)/gm);
  return Array.from(headings, ([, old = '', path = '']) => (path === '/dev/null' ? old : path));
}

function editedInPlace({ program, args }: SimpleCommand): string[] {
  if (!args.some((word) => /^(?:-[nrEszpla0\d]{0,6}i|--in-place)/.test(word))) return [];
  const script = program.endsWith('sed') ? /^(?:-[nrE]*[ef]|--expression|--file)$/ : /^-\w*[eE]$/;
  // BSD's `-i` takes the backup's ending as a word of its own.
  const words = args.filter((word, at) => args[at - 1] !== '-i' || !/^(?:\.\w+)?$/.test(word));
  const given = readArguments(words, script);
  return orSome(given.operands.slice(optionValues(given, script).length > 0 ? 0 : 1));
}

function copied(args: string[], isMove: boolean): string[] {
  const given = readArguments(args, /^(?:-[tm]|--target-directory|--exclude)$/);
  const sources = given.operands;
  const [folder] = optionValues(given, /^(?:-t|--target-directory)$/);
  const target = folder ?? sources.pop();
  if (target === undefined || /^[\w@.-]{2,}:/.test(target)) return [];
  const isFolder =
    folder !== undefined ||
    sources.length > 1 ||
    /(?:^\.{1,2}|[\\/]\.?)$/.test(target) ||
    (hasExtension(sources[0] ?? '') && !/\.\w+$|file$/i.test(target));
  const made = isFolder ? sources.map((source) => `${target}/${posix.basename(source)}`) : [target];
  return isMove ? [...sources, ...made] : made;
}

function byGit(verb: string, args: string[], input: string | undefined, output: string): string[] {
  const { operands } = readArguments(args, /^(?:-s|--source)$/);
  const has = (option: RegExp) => args.some((word) => option.test(word));
  if (has(/^--(?:dry-run|check|stat|cached|continue)$/)) return [];
  if (verb === 'mv') return copied(args, true);
  if (verb === 'rm') return operands;
  if (verb === 'apply') return orSome(diffedPaths(input));
  if (verb === 'restore') return has(/^(?:--staged|-S)$/) && !has(/^(?:--worktree|-W)$/) ? [] : operands;
  if (verb === 'checkout')
    return args.includes('--')
      ? args.slice(args.indexOf('--') + 1)
      : operands.filter((word) => /^\.$|\.[a-z]{1,4}$/.test(word));
  if (verb === 'reset') return has(/^--hard$/) ? SOME : [];
  if (verb === 'stash') return /^(?:list|show|drop|clear)$/.test(args[0] ?? '') ? [] : SOME;
  return /^(?:merge|pull|rebase|cherry-pick|revert|am)$/.test(verb) && !/up.to.date/i.test(output) ? SOME : [];
}

function byProgram(command: SimpleCommand): string[] {
  const { program, args, input } = command;
  const operands = (valued = NO_VALUES) => readArguments(args, valued).operands;
  if (/^(?:g?sed|perl)$/.test(program)) return editedInPlace(command);
  if (/^(?:tee|sponge|touch|truncate)$/.test(program)) return operands(/^-[sdtr]$/);
  if (/^(?:rm|unlink|rimraf|trash|remove-item|del)$/.test(program))
    return orSome(operands()).filter((path) => !BUILD_OUTPUT.test(path));
  if (/^(?:mv|move-item|cp|copy-item|install|ln|rsync)$/.test(program)) return copied(args, /^m/.test(program));
  if (/^(?:set-content|add-content|out-file)$/.test(program)) return operands(/^-(?:value|encoding)$/i).slice(0, 1);
  if (program === 'apply_patch') return patchedPaths(input ?? args[0] ?? '');
  if (program === 'patch')
    return args.includes('--dry-run') ? [] : orSome([...diffedPaths(input), ...operands(/^-[ipd]$/).slice(0, 1)]);
  if (program === 'dd') return args.flatMap((word) => /^of=(.+)/.exec(word)?.[1] ?? []);
  if (/^g?awk$/.test(program)) return args.includes('inplace') ? orSome(operands(/^-[ivF]$/).slice(1)) : [];
  if (/^(?:curl|wget)$/.test(program)) {
    const option = program === 'curl' ? /^(?:-[a-zA-Z]*o|--output)$/ : /^-[a-z]*O$/;
    return optionValues(readArguments(args, option), option).filter((path) => path !== '-');
  }
  if (/^(?:python[\d.]*|node|ruby|bun)$/.test(program)) {
    if (args[0] === '-m') return byProgram({ ...command, program: programName(args[1] ?? ''), args: args.slice(2) });
    const script = input ?? args.join(' ');
    if (SCRIPT_WRITES.test(script))
      return orSome(Array.from(script.matchAll(WRITTEN_NAME), (names) => names.slice(1).join('')));
  }
  const line = ` ${args.join(' ')} `;
  if (ONLY_COMPARES.test(line) || !REWRITERS.some(([name, writes]) => name.test(program) && writes.test(line)))
    return [];
  return orSome(operands(REWRITER_VALUED).filter(hasExtension));
}

const TEMPORARY =
  /^(?:(?:\/private)?\/(?:tmp|var\/(?:tmp|folders))(?:\/|$)|\$\{?(?:env:)?(?:TMP|TEMP)|\$\(mktemp)|\/AppData\/Local\/Temp\/|\/\.claude\/(?:plans|projects)\//i;
const NO_SOURCE =
  /^\/(?:dev|proc)\/|(?:^|\/)(?:nul|\$null)$|\.(?:log|out|pid|tmp|bak|orig|pyc)$|(?:^|\/)(?:\.git|node_modules|__pycache__|\.\w*_?cache|\.venv)(?:\/|$)/i;

/** Whether a write leaves the work as it was: a log, a cache, or a temporary file outside the folder worked in. */
export function isScratch(path: string, folder: string): boolean {
  const isInside = path.startsWith(`${folder}/`);
  return NO_SOURCE.test(isInside ? path.slice(folder.length + 1) : path) || (!isInside && TEMPORARY.test(path));
}

/** Whether the path is one file's, and not a pattern, a variable or the folder itself. */
export function isNamed(path: string, folder: string): boolean {
  return !/[*?$`\n]|\{\}|\{.*,.*\}/.test(path) && !`${folder}/`.startsWith(`${path}/`);
}

/** The paths that a command writes, moves or deletes. `keepsOutput` is false where what it prints is only a log. */
export function writtenBy(command: SimpleCommand, keepsOutput: boolean, output: string): string[] {
  if (command.isRemote) return [];
  if (!keepsOutput && command.program === 'tee') return [];
  const git = gitCall(command);
  const typed = git ? byGit(git.verb, git.args, command.input, output) : byProgram(command);
  const paths = typed.filter(Boolean).map((path) => pathFrom(git?.folder ?? command.folder, path));
  return keepsOutput ? [...command.outputs, ...paths] : paths;
}
