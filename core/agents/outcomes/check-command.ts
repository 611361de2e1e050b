import { type Arguments, optionValues, readArguments, skipOptions } from '../../base/shell/options.ts';
import { readShell, type SimpleCommand } from '../../base/shell/shell.ts';
import { pathFrom } from '../../base/shell/words.ts';
import { programName, SHELL } from '../../base/shell/wrappers.ts';

export type CheckKind = 'test' | 'build' | 'lint';
export type Language = 'js' | 'python' | 'go' | 'rust' | 'jvm' | 'dotnet' | 'ruby' | 'php';

/** A run of tests, a build or a linter, and how much it looks at. */
export interface Check {
  kind: CheckKind;
  /** `npm` stands for all that run a package's scripts, and `file` for a script that is run by its path. */
  tool: string;
  task?: string | undefined;
  language?: Language | undefined;
  folder: string;
  /** The packages of a workspace that it was sent to; `*` is all. */
  workspaces: string[];
  /** Configuration files and the like. With others it is another check. */
  setup: string[];
  /** Files, folders or modules. None means all. */
  targets: string[];
  /** Options that leave tests out. */
  filters: string[];
  /** Options that bring more in. */
  extras: string[];
}

const PROGRAMS: [RegExp, CheckKind, Language?][] = [
  [/^(?:pytest|unittest|tox|nox)$/, 'test', 'python'],
  [/^(?:jest|vitest|mocha|ava|jasmine|cypress)$/, 'test', 'js'],
  [/^rspec$/, 'test', 'ruby'],
  [/^(?:phpunit|pest)$/, 'test', 'php'],
  [/^(?:ctest|bats|prove)$/, 'test'],
  [/^(?:tsc|vue-tsc|tsgo|webpack)$/, 'build', 'js'],
  [/^(?:mypy|pyright)$/, 'build', 'python'],
  [/^(?:msbuild|xcodebuild|ninja|javac|rustc)$/, 'build'],
  [/^(?:eslint|oxlint|stylelint)$/, 'lint', 'js'],
  [/^(?:flake8|pylint)$/, 'lint', 'python'],
  [/^golangci-lint$/, 'lint', 'go'],
  [/^(?:rubocop|shellcheck|phpstan|swiftlint|ktlint)$/, 'lint'],
];
const TEST_FILE =
  /^(?:run[_-]?)?(?:tests?|checks?)\.(?:sh|py|[cm]?[jt]s|ps1)$|^test_.*\.py$|[._]test\.(?:sh|py|[cm]?[jt]s)$/;
const INTERPRETER = /^(?:python[\d.]*|py|node|tsx|ts-node|php)$/;

/** Programs whose tasks the project defines. */
export const RUNS_SCRIPTS = /^(?:npm|make|just|task|mise|rake|composer|nx|turbo|hatch)$/;
/** Programs that are checks when given one of the tasks below. */
const TASK_RUNNERS: [RegExp, Language?][] = [
  [/^(?:npm|bun|deno|nx|turbo|ng|nest|vite|next|playwright|biome)$/, 'js'],
  [/^(?:manage\.py|ruff|hatch)$/, 'python'],
  [/^go$/, 'go'],
  [/^cargo$/, 'rust'],
  [/^(?:mvn|gradle|sbt)$/, 'jvm'],
  [/^dotnet$/, 'dotnet'],
  [/^(?:rake|rails)$/, 'ruby'],
  [/^composer$/, 'php'],
  [/^(?:make|just|task|mise|swift|mix|bazel|zig|dart|flutter|stack|cabal|meson)$/],
];
const TASKS: [RegExp, CheckKind][] = [
  [/(?:^|:)(?:t|tests?|nextest|spec|e2e|verify|test[A-Z]\w*|[a-z]+Test)(?:$|[:_-])|[_-]tests?$/, 'test'],
  [/(?:^|:)(?:build|compile(?:[A-Z]\w*)?|package|assemble\w*|type-?check|check-types|tsc)(?:$|[:_-])/, 'build'],
  [/(?:^|:)(?:lint|check|clippy|vet|analyze)(?:$|[:_-])/, 'lint'],
];
/** Programs that take several tasks at once. */
const MANY_TASKS = /^(?:make|mvn|gradle|turbo|sbt)$/;
const ALIASES: [RegExp, string][] = [
  [/^(?:pnpm|yarn)$/, 'npm'],
  [/^gmake$/, 'make'],
  [/^mvnw$/, 'mvn'],
  [/^gradlew$/, 'gradle'],
  [/^py\.test$/, 'pytest'],
];
const ONLY_ASKS = /^(?:--(?:version|help|collect-only|co|list|listTests|init|dry-run|if-present|exit-zero)|-h|-list)$/;

const BY_NAME = /^(?:-k|-t|-g|-run|--(?:grep|testNamePattern|test-name-pattern|filter|tests|example)|-Dtest)$/;
const NARROWS =
  /^(?:-m|-e|-skip|-short|-bench|-D(?:skipTests|maven\.test\.skip|groups)|--(?:deselect|ignore(?:-glob)?|exclude|skip|lf|last-failed|sw|shard|changed|changedSince|onlyChanged|onlyFailures|only-failures|findRelatedTests|grep-invert|testPathIgnorePatterns|lib|bin|doc|test|spec|selectProjects|new-from-rev|framework))$/;
const NAMES_TARGET = /^(?:-pl|--(?:testPathPatterns?|package|projects))$/;
const WIDENS = /^(?:-tags|-race|--(?:tags|build-tags|features|all-features|ignored|include-ignored))$/;
const SETS_UP = /^--(?:config|project|target|settings)$/;
const MOVES = /^(?:-C|--(?:prefix|cwd|dir|directory|project-dir))$/;
const NAMES_MANIFEST = /^--manifest-path$/;
const WORKSPACE = /^(?:-w|-F|--(?:workspace|filter))$/;
const EVERY_WORKSPACE = /^(?:-r|-ws|--(?:recursive|workspaces))$/;
/** Other options that take the next word. */
const NEUTRAL =
  /^(?:-[cfjnoADTW]|-(?:count|timeout|parallel|coverprofile|ldflags)|--(?:reporter|format|tb|maxfail|timeout|testTimeout|maxWorkers|workers|max-warnings|ext|durations|cov|cov-report|color|logger|verbosity|configuration|test-threads|jobs|retries|require|import|console|outDir|junitxml))$/;
const VALUED = new RegExp(
  `^(?:-[kmtgeCp]|-(?:run|skip|bench|pl|tags)|--(?:grep|grep-invert|testNamePattern|test-name-pattern|filter|tests|example|deselect|ignore|exclude|skip|shard|bin|test|spec|testPathPatterns?|package|projects|tags|build-tags|features|config|project|target|settings|prefix|cwd|dir|directory|project-dir|manifest-path|workspace|framework))$|${NEUTRAL.source}`,
);
const PACKAGE_VALUED = /^(?:-[wFC]|--(?:workspace|filter|prefix|cwd|dir))$/;
/** Short options mean different things to different tools. */
const LONG_OPTIONS: Record<string, Record<string, string>> = {
  cargo: { '-p': '--package', '-F': '--features', '--workspace': '--all' },
  tsc: { '-p': '--project' },
  gradle: { '-p': '--project-dir', '-x': '--exclude' },
  mvn: { '-f': '--manifest-path', '-e': '--errors', '-o': '--offline', '-P': '--config' },
  make: { '-f': '--config', '-k': '--keep-going', '-j': '--jobs=', '-n': '--dry-run' },
  dotnet: { '-v': '--verbosity' },
  jest: { '-c': '--config', '-o': '--onlyChanged' },
  vitest: { '-c': '--config' },
  pytest: { '-c': '--config' },
  unittest: { '-f': '--failfast', '-s': '--package' },
  go: { '-c': '--compile' },
};
const MAX_WORDS = 40;
const MAX_WORD = 300;

const taskKind = (task: string) => TASKS.find(([pattern]) => pattern.test(task))?.[1];

function targetsIn(folder: string, tool: string, words: string[]): string[] {
  const targets = words.map((word) => {
    // A Go package does not hold the packages below it.
    const isOnePackage = /^(?:go|golangci-lint)$/.test(tool) && !/\.go$|\.\.\.$/.test(word);
    const path = pathFrom(folder, isOnePackage ? `${word}/*.go` : word.replace(/\/\.\.\.$/, ''));
    return path === folder ? '' : path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path;
  });
  return targets.includes('') ? [] : targets;
}

type Named = Pick<Check, 'kind' | 'tool' | 'task' | 'language'>;
type Place = Pick<Check, 'folder' | 'workspaces'>;

function scoped(named: Named, place: Place, given: Arguments): Check {
  const manifest = optionValues(given, NAMES_MANIFEST).map((path) => path.replace(/[^\\/]+\.(?:toml|xml)$/, '.'));
  const folder = [...optionValues(given, MOVES), ...manifest].reduce(pathFrom, place.folder);
  const words = [...given.operands, ...optionValues(given, NAMES_TARGET).flatMap((list) => list.split(/[|,]/))];
  // Cargo's operands are parts of tests' names.
  const names = named.tool === 'cargo' ? words.splice(0, given.operands.length) : [];
  const targets = words.filter((word) => !word.includes('='));
  return {
    ...named,
    folder,
    workspaces: place.workspaces,
    setup: optionValues(given, SETS_UP)
      .map((value) => pathFrom('.', value))
      .filter((value) => !/^(?:\.|tsconfig\.json)$/.test(value)),
    targets: targetsIn(folder, named.tool, named.tool === 'go' && targets.length === 0 ? ['.'] : targets),
    filters: [
      ...[...names, ...optionValues(given, BY_NAME)].map((name) => `name=${name}`),
      ...given.options.flatMap(([name, value]) => (NARROWS.test(name) ? [`${name}=${value}`] : [])),
      ...words.filter((word) => /^\w*(?:test|file|pkg|package|args|filter|run)\w*=/i.test(word)),
    ],
    extras: given.options.flatMap(([name, value]) => (WIDENS.test(name) ? (value || name).split(/[ ,]+/) : [])),
  };
}

function argumentsOf(tool: string, args: string[]): Arguments {
  return readArguments(
    args.map(
      (word) => (Object.hasOwn(LONG_OPTIONS, tool) && word.startsWith('-') && LONG_OPTIONS[tool]?.[word]) || word,
    ),
    VALUED,
  );
}

function workspacesOf(given: Arguments): string[] {
  if (optionValues(given, EVERY_WORKSPACE).length > 0 && optionValues(given, WORKSPACE).length === 0) return ['*'];
  return optionValues(given, WORKSPACE).map((name) => name.replace(/^.*\/(?=.)|\/$/g, ''));
}

/** `npm test -w api -- cart`: the options of the package manager end at `--`, or for all but npm at the script. */
function packageScript(program: string, args: string[], place: Place): Check[] {
  if (args[0] === 'workspace') return packageScript(program, ['--workspace', ...args.slice(1)], place);
  // For pnpm, `-w` is the workspace's root.
  const valued = program === 'pnpm' ? /^(?:-[FC]|--(?:filter|dir))$/ : PACKAGE_VALUED;
  let at = skipOptions(args, 0, valued);
  if (/^run(?:-script)?$/.test(args[at] ?? '')) at = skipOptions(args, at + 1, valued);
  const [task = '', ...rest] = args.slice(at);
  const end = program === 'npm' ? (rest.includes('--') ? rest.indexOf('--') : rest.length) : 0;
  const own = readArguments([...args.slice(0, at), ...rest.slice(0, end)], valued);
  const passed = [...readArguments(rest.slice(0, end), valued).operands, ...rest.slice(end)];
  const within = {
    folder: optionValues(own, MOVES).reduce(pathFrom, place.folder),
    workspaces: [...place.workspaces, ...workspacesOf(own).filter(Boolean)],
  };
  const kind = taskKind(task);
  // `yarn vitest` runs the program of that name, and `bun test` is Bun's own runner.
  if (program === 'bun' && task === 'test' && args[0] !== 'run') return taskChecks('bun', args.slice(at), within);
  if (!kind || task === 'tsc') return program === 'npm' && !kind ? [] : checksIn([task, ...passed], within);
  const named = { kind, tool: 'npm', task: task === 't' ? 'test' : task, language: 'js' } as const;
  return [scoped(named, within, argumentsOf('npm', passed[passed[0] === '--' ? 1 : 0] === 'run' ? [] : passed))];
}

function kindOfTask(tool: string, task: string, args: string[]): CheckKind | undefined {
  if (tool === 'cargo' && task === 'check') return 'build';
  if (tool === 'make' && task === 'all') return 'build';
  // These go on from compiling to testing.
  if (
    (tool === 'mvn' && /^(?:package|verify|install)$/.test(task)) ||
    (tool === 'gradle' && /^(?:build|check)$/.test(task))
  )
    return args.some((word) => /^(?:-x|-DskipTests|-Dmaven\.test\.skip)/.test(word)) ? 'build' : 'test';
  return taskKind(task);
}

function taskChecks(tool: string, args: string[], place: Place): Check[] {
  const runner = TASK_RUNNERS.find(([pattern]) => pattern.test(tool));
  if (!runner) return [];
  const given = argumentsOf(tool, args);
  if (optionValues(given, ONLY_ASKS).length > 0) return [];
  const words = given.operands.filter((word) => !/^\+|^\d+$/.test(word));
  // `go test -c` only compiles.
  if (tool === 'go' && words[0] === 'test' && args.includes('-c')) words[0] = 'build';
  // `cargo run test` passes a word to the user's program; `mise run test` names a task.
  if (/^(?:run|task)$/.test(words[0] ?? '') && (RUNS_SCRIPTS.test(tool) || tool === 'deno')) words.shift();
  if (words[0] === 'nextest' && words[1] === 'run') words.splice(1, 1);
  if (tool === 'make' && words.every((word) => word.includes('='))) words.push('all');
  const tasks = MANY_TASKS.test(tool) ? words.filter((word) => !word.includes('=')) : words.slice(0, 1);
  return tasks.flatMap((typed) => {
    const path = tool === 'gradle' ? typed.split(':').filter(Boolean) : [typed];
    const task = path.pop() ?? '';
    const kind = kindOfTask(tool, task, args);
    const operands = [...(path.length > 0 ? [path.join('/')] : []), ...words.filter((word) => !tasks.includes(word))];
    return kind ? [scoped({ kind, tool, task, language: runner[1] }, place, { ...given, operands })] : [];
  });
}

function checksIn([path = '', ...args]: string[], place: Place): Check[] {
  const program = programName(path);
  if (program === 'node' && args.includes('--test')) {
    const rest = args.filter((word) => word !== '--test');
    return [scoped({ kind: 'test', tool: 'node', language: 'js' }, place, argumentsOf('node', rest))];
  }
  if (INTERPRETER.test(program) || SHELL.test(program)) {
    if (SHELL.test(program) && args.includes('-n')) return [];
    return checksIn(args.slice(skipOptions(args, 0, /^(?:-[WXr]|--(?:import|require))$/)), place);
  }
  if (/^(?:npm|pnpm|yarn|bun)$/.test(program)) return packageScript(program, args, place);
  const tool = ALIASES.find(([pattern]) => pattern.test(program))?.[1] ?? program;
  if (TEST_FILE.test(tool) || tool === 'build.sh') {
    const language = tool.endsWith('.py') ? 'python' : /\.[cm]?[jt]s$/.test(tool) ? 'js' : undefined;
    // What a script makes of its arguments is unknown, so they are taken to narrow it.
    const given: Arguments = { options: args.length > 0 ? [['--skip', args.join(' ')]] : [], operands: [path] };
    return [scoped({ kind: tool === 'build.sh' ? 'build' : 'test', tool: 'file', language }, place, given)];
  }
  const isLint = /^(?:prettier|black)$/.test(tool) && args.includes('--check');
  const isBuild = tool === 'cmake' && args.includes('--build');
  const [, kind = isLint ? 'lint' : isBuild ? 'build' : undefined, language] =
    PROGRAMS.find(([pattern]) => pattern.test(tool)) ?? [];
  if (!kind) return taskChecks(tool, args, place);
  const given = argumentsOf(tool, args);
  if (/^(?:run|discover)$/.test(given.operands[0] ?? '')) given.operands.shift();
  return [scoped({ kind, tool, language }, place, given)];
}

/** The checks that a command runs: mostly none or one, but `make lint test` runs two. */
export function checksOf({ path, args, folder, wrappers, isRemote }: SimpleCommand): Check[] {
  if (args.some((word) => ONLY_ASKS.test(word))) return [];
  const workspaces = wrappers
    .filter(([program = '']) => /^(?:npm|pnpm|yarn|bun)$/.test(program))
    .flatMap((lead) => workspacesOf(readArguments(lead, PACKAGE_VALUED)));
  const words = [path, ...args.slice(0, MAX_WORDS)].map((word) => word.slice(0, MAX_WORD));
  // Another machine or container has other files, and is told by its name.
  const machine = isRemote
    ? wrappers.find(([program = '']) => /^(?:ssh|docker|podman|kubectl)/.test(program))
    : undefined;
  const checks = checksIn(words, { folder: folder.slice(0, 4 * MAX_WORD), workspaces });
  return machine
    ? checks.map((check) => ({ ...check, setup: [...check.setup, machine.at(-1)?.slice(0, MAX_WORD) ?? ''] }))
    : checks;
}

/** Whether the line runs tests, a build or a linter. Its exit code may still prove nothing. */
export function isCheckCommand(line: string): boolean {
  return readShell(line).commands.some((command) => checksOf(command).length > 0);
}
