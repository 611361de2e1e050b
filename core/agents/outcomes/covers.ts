import { type Check, RUNS_SCRIPTS } from './check-command.ts';

/** Each task of a tool does the work of those before it. */
const STAGES = new Map([
  ['go', ['build', 'vet', 'test']],
  ['cargo', ['check', 'build', 'nextest', 'test']],
  ['dotnet', ['build', 'test']],
  ['mvn', ['compile', 'test', 'package', 'verify', 'install']],
  ['gradle', ['compileJava', 'compileKotlin', 'assemble', 'test', 'check', 'build']],
]);

/** What a project's script of this name usually runs. */
const SCRIPT_ROLES: [task: RegExp, tool: RegExp][] = [
  [
    /^tests?(?:[:_-](?:ci|all|run|cov|coverage))?$/,
    /^(?:pytest|unittest|manage\.py test|jest|vitest|mocha|ava|jasmine|node|(?:bun|deno|go|cargo|mvn|gradle|dotnet|rails) test|rspec|phpunit|pest|file)$/,
  ],
  [
    /^lint(?:[:_-](?:ci|all|fix))?$/,
    /^(?:eslint|oxlint|(?:biome|next) \w+|golangci-lint|ruff check|flake8|pylint|cargo clippy)$/,
  ],
  [/^(?:type-?check|check-types)$/, /^(?:tsc|vue-tsc|tsgo|mypy|pyright)$/],
  [/^build$/, /^(?:(?:go|cargo|dotnet|vite|next|ng) build|webpack)$/],
];

const isScript = ({ tool }: Check) => RUNS_SCRIPTS.test(tool);
const nameOf = ({ tool, task }: Check) => (task ? `${tool} ${task}` : tool);
const roleOf = (check: Check) =>
  SCRIPT_ROLES.findIndex(([task, tool]) => (isScript(check) ? task.test(check.task ?? '') : tool.test(nameOf(check))));
const isWithin = (some: string[], all: string[]) => some.every((item) => all.includes(item));

/** A script such as `test:integration` brings in what its name says. */
const extrasOf = (check: Check) => [...check.extras, ...(isScript(check) ? (check.task?.split(/[:_-]/) ?? []) : [])];

function doesTheWork(pass: Check, failure: Check): boolean {
  if (pass.tool === failure.tool) {
    if (pass.task === failure.task) return pass.kind === failure.kind || pass.kind === 'test';
    const stages = STAGES.get(pass.tool) ?? [];
    const stage = stages.indexOf(failure.task ?? '');
    // Go's tests run only a part of `vet`.
    if (failure.task === 'vet') return false;
    if (stage >= 0) return stages.indexOf(pass.task ?? '') > stage && (pass.kind === 'test' || failure.kind !== 'test');
    if (isScript(pass) && /[:_-]all$/.test(pass.task ?? '') && pass.kind === failure.kind) return true;
    if (isScript(pass) && roleOf(pass) >= 0 && roleOf(pass) === roleOf(failure)) return true;
  }
  if (!pass.language || pass.language !== failure.language) return false;
  if (!isScript(pass) && !isScript(failure))
    return /^(?:file|unittest)$/.test(failure.tool) && pass.tool !== 'file' && roleOf(pass) === roleOf(failure);
  if (pass.tool === 'file') return false;
  if (isScript(pass) && pass.kind === 'test' && !isScript(failure)) {
    // In a compiled language, tests that pass have been built.
    if (failure.kind === 'build' && STAGES.has(failure.tool)) return true;
    if (failure.kind === 'test' && failure.extras.length > 0) return true;
  }
  return roleOf(pass) >= 0 && roleOf(pass) === roleOf(failure);
}

/** `cd apps/api` and `--filter api` are one place. */
function isInPlace(pass: Check, failure: Check): boolean {
  const isPackageOf = (inner: Check, root: Check) =>
    inner.workspaces.length === 0 &&
    (inner.folder.startsWith(`${root.folder}/`) || root.folder === '.') &&
    root.workspaces.some((name) => (name === '*' ? root === pass : `/${inner.folder}`.endsWith(`/${name}`)));
  const isNested = [pass, failure].some((outer) =>
    [pass, failure].some(({ folder }) => folder.startsWith(`${outer.folder}/`)),
  );
  // These find the project's root from any folder inside it.
  const looksUp =
    [pass, failure].every(({ tool }) => tool === 'mise') ||
    [pass, failure].every(({ workspaces }) => workspaces.length > 0);
  if (pass.folder !== failure.folder && !(isNested && looksUp))
    return isPackageOf(failure, pass) || (failure.workspaces.length === 1 && isPackageOf(pass, failure));
  if (failure.workspaces.length === 0) return pass.workspaces.length === 0;
  return pass.workspaces.includes('*') || isWithin(failure.workspaces, pass.workspaces);
}

function holdsTargets(pass: Check, failure: Check): boolean {
  // JavaScript's runners take any part of a path.
  const holds = (outer: string, inner: string) =>
    inner === outer ||
    (pass.language === 'js' && pass.kind === 'test' && !outer.includes('/')
      ? inner.includes(outer)
      : inner.startsWith(outer) && /^[/:.[]/.test(inner.slice(outer.length)));
  if (pass.targets.length === 0) return true;
  return (
    failure.targets.length > 0 && failure.targets.every((inner) => pass.targets.some((outer) => holds(outer, inner)))
  );
}

/** Whether a filter lets through all that another does: a shorter name matches more. */
function letsThrough(filter: string, other: string): boolean {
  if (filter === other) return true;
  if (![filter, other].every((both) => both.startsWith('name=') && !/\b(?:not|and)\b|[!&]/.test(both))) return false;
  const names = (list: string) => list.slice('name='.length).split(/\|| or |,/);
  return names(other).every((name) => names(filter).some((part) => name.includes(part)));
}

/** `cd cart && go test` and `go test ./cart` name one package. Gives the failure as if run where the pass was. */
function seenFrom(pass: Check, failure: Check): Check {
  const isByPath = pass.targets.length > 0 && pass.tool === failure.tool && /^(?:go|pytest|file)$/.test(pass.tool);
  if (!isByPath || !failure.folder.startsWith(`${pass.folder}/`)) return failure;
  const below = failure.folder.slice(pass.folder.length + 1);
  const targets = failure.targets.length > 0 ? failure.targets.map((target) => `${below}/${target}`) : [below];
  return { ...failure, folder: pass.folder, targets };
}

/** Whether `pass` is the same check as `failure` or a wider one, in the same place. */
export function covers(pass: Check, failed: Check): boolean {
  const failure = seenFrom(pass, failed);
  return (
    isInPlace(pass, failure) &&
    doesTheWork(pass, failure) &&
    pass.setup.join() === failure.setup.join() &&
    isWithin(failure.extras, extrasOf(pass)) &&
    holdsTargets(pass, failure) &&
    // Choosing among tests leaves nothing out of a build.
    ((failure.kind === 'build' && pass.task !== failure.task) ||
      pass.filters.every((filter) => failure.filters.some((other) => letsThrough(filter, other))))
  );
}
