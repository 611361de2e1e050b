import { readShell, type SimpleCommand } from '../../base/shell/shell.ts';
import type { TurnStep, Verification } from '../../contract/turns.ts';

type CheckKind = 'test' | 'build' | 'lint';

const PROGRAMS: [CheckKind, RegExp][] = [
  ['test', /^(?:py\.?test|unittest|tox|nox|jest|vitest|mocha|ava|rspec|phpunit|pest|ctest|bats|cypress|prove)$/],
  ['test', /^(?:run[_-]?)?(?:tests?|checks?)\.(?:sh|py|[cm]?[jt]s|ps1)$|^test_.*\.py$|[._]test\.(?:sh|py|[cm]?[jt]s)$/],
  ['build', /^(?:tsc|vue-tsc|tsgo|mypy|pyright|msbuild|xcodebuild|ninja|webpack|javac|rustc|build\.sh)$/],
  ['lint', /^(?:eslint|oxlint|stylelint|flake8|pylint|rubocop|shellcheck|golangci-lint|phpstan|swiftlint|ktlint)$/],
];

/** Programs that are checks when given one of the tasks below. */
const TASK_RUNNERS =
  /^(?:npm|pnpm|yarn|bun|deno|g?make|just|task|cargo|go|mvnw?|gradlew?|dotnet|swift|mix|rake|rails|composer|bazel|sbt|zig|dart|flutter|stack|cabal|nx|turbo|ng|vite|next|playwright|manage\.py|biome|ruff|hatch|meson)$/;
const TASKS: [CheckKind, RegExp][] = [
  ['test', /(?:^|:)(?:t|tests?|nextest|spec|e2e|verify|test[A-Z]\w*)(?:$|[:_-])/],
  ['build', /(?:^|:)(?:build|compile|package|assemble\w*|type-?check|tsc)(?:$|[:_-])/],
  ['lint', /(?:^|:)(?:lint|check|clippy|vet|analyze)(?:$|[:_-])/],
];
const OTHER_TASKS = /^(?:i|install|add|remove|rm|uninstall|update|get|init|new|create|view|info|why|help|mod|ls)$/;
const OPTIONS_WITH_VALUE = /^(?:-[CFfw]|--(?:prefix|filter|workspace|cwd|dir|manifest-path|project))$/;

/** Words that only lead up to the program that matters. */
const LEAD_IN =
  /^(?:\w+=.*|-.*|\d+[smh]?|\{|env|time|timeout|nice|sudo|exec|npx|bunx|uvx|xvfb-run|cross-env|python[\d.]*|py|node|tsx|php|(?:ba|z)?sh)$/s;
const RUNS_ANOTHER = /^(?:(?:uv|poetry|pipenv|pdm|coverage) run|(?:bundle|pnpm|npm|yarn) (?:exec|dlx)|bun x)$/;
const ONLY_ASKS = /^(?:--(?:version|help|collect-only|list|listTests|init|dry-run|if-present|exit-zero)|-h)$/;

const programName = (word: string) =>
  word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1).replace(/\.(?:exe|cmd|bat)$/, '');
const kindIn = (table: [CheckKind, RegExp][], word: string) => table.find(([, pattern]) => pattern.test(word))?.[0];

function taskKind(program: string, rest: string[]): CheckKind | undefined {
  const tasks = rest.filter((word, at) => !/^[-+\d]|=/.test(word) && !OPTIONS_WITH_VALUE.test(rest[at - 1] ?? ''));
  if (/^g?make$/.test(program) && (tasks[0] ?? 'all') === 'all') return 'build';
  // `cargo run test` passes a word to the user's program; `npm run test` names a task.
  if (OTHER_TASKS.test(tasks[0] ?? '') || (tasks[0] === 'run' && /^(?:cargo|go|dotnet|swift)$/.test(program))) return;
  const named = tasks.slice(0, 3).filter((task) => task.length < 100);
  return named.map((task) => kindIn(TASKS, task) ?? kindIn(PROGRAMS, task)).find(Boolean);
}

function checkKind(words: string[]): CheckKind | undefined {
  if (words.some((word) => ONLY_ASKS.test(word))) return undefined;
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? '';
    const program = programName(word).slice(0, 100);
    if (program === 'node' && words[at + 1] === '--test') return 'test';
    if (RUNS_ANOTHER.test(`${program} ${words[at + 1]}`)) at++;
    else if (!LEAD_IN.test(word) && !LEAD_IN.test(program)) {
      const rest = words.slice(at + 1);
      if (program === 'cmake') return rest.includes('--build') ? 'build' : undefined;
      if (/^(?:prettier|black)$/.test(program)) return rest.includes('--check') ? 'lint' : undefined;
      return TASK_RUNNERS.test(program) ? taskKind(program, rest) : kindIn(PROGRAMS, program);
    }
  }
  return undefined;
}

/** Whether the line runs tests, a build or a linter. Its exit code may still prove nothing. */
export function isCheckCommand(command: string): boolean {
  return readShell(command).commands.some(({ path, args }) => checkKind([path, ...args]) !== undefined);
}

/** The checks whose result a line's exit code tells. */
function checksProved(commands: SimpleCommand[], passed: boolean): CheckKind[] {
  const kinds: CheckKind[] = [];
  for (const { path, args, passesWithLine, failsLine } of commands.toReversed()) {
    if (!(passed ? passesWithLine : failsLine)) continue;
    const kind = checkKind([path, ...args]);
    if (kind) kinds.push(kind);
    // A failure may be this later command's own.
    if (!kind && !passed && !/^(?:echo|tail|head|tee|cat)$/.test(path)) break;
  }
  return kinds;
}

const editsInPlace = ({ program, args }: SimpleCommand) =>
  /^(?:sed|perl)$/.test(program) && args.some((word) => /^(?:-[a-zE]{0,3}i|--in-place)/.test(word));

/** What a turn's steps prove. A failed check stands until one of its kind passes: a clean lint excuses no failed test. */
export function verificationOf(steps: readonly TurnStep[]): Verification {
  let failures: CheckKind[] = [];
  let state: Verification = 'unchecked';
  for (const step of steps) {
    const commands = step.type === 'command' ? readShell(step.command).commands : [];
    if (state === 'passed' && (step.type === 'edit' || commands.some(editsInPlace))) state = 'stale';
    if (step.type !== 'command' || step.exitCode === null) continue;
    const kinds = checksProved(commands, step.exitCode === 0);
    if (kinds.length === 0) continue;
    // Any check of a failed chain may be the one that failed, so each of them has to pass.
    if (step.exitCode !== 0) failures = [...new Set([...failures, ...kinds])];
    else {
      failures = failures.filter((kind) => !kinds.includes(kind));
      state = 'passed';
    }
  }
  return failures.length > 0 ? 'failed' : state;
}
