import { readShell, type SimpleCommand } from '../../base/shell/shell.ts';
import { type Check, checksOf, RUNS_SCRIPTS } from './check-command.ts';
import { bareLines, type Found, summariesIn } from './summaries.ts';

/** How a shell line ended. Hosts do not always tell. */
export interface Ending {
  exitCode: number | null;
  output?: string | undefined;
}

export interface Judged {
  command: SimpleCommand;
  check: Check;
  /** Undefined where nothing shows how it went. */
  passed: boolean | undefined;
  /** The checks that a project's script said it was running. */
  ran: Check[];
}

/** They end with 0 whatever they are given, or say why not. */
const BLAMELESS = /^(?:echo|printf|tail|head|tee|cat|true|cd|set|export)$/;
/** A check that was called in the wrong place or by the wrong name has said nothing of the code. */
const MISADDRESSED = [
  /^(?:\S*sh: (?:line \d+: |\d+: )?|\(eval\):)?cd(?::\d+)?: .*(?:no such file|can't cd)/im,
  /^npm \S+ Missing script: |ERR_PNPM_\w*NO_SCRIPT|^No projects matched|(?:_FAIL|^error)\s+Command "\S+" not found/m,
  /No rule to make target .(?:test|lint|check|build)\b|ERROR no task \S+ found|^error: could not find `Cargo\.toml`/m,
  /^(?:stat \S+:|ERROR: file or) directory not found|^Error: (?:Can't find a root directory|Could not find a config file)/m,
  /^No (?:tests|test files) found, exiting|^(?:=+ )?no tests ran in/m,
];
const ONLY_A_COMPLAINT = 4000;
/** For these, printing nothing is the summary of a pass. */
const SILENT_PASS = /^(?:tsc|vue-tsc|tsgo|eslint|flake8|go (?:build|vet)|nest build|\w+ (?:type-?check|check-types))$/;
const ECHOED = /^[$>] (?!\S+@\S* )(.*[^…])$/;
const HOST_REMARK =
  /^(?:\((?:No content|no output|empty|\w+ completed with no output)\)|Shell cwd was reset to .*|[$>] .*|)$/i;
const MAX_ECHOES = 8;

/** How much of a command's output came through: all, its end, or some. */
function seenOf({ pipedTo, outputs }: SimpleCommand, lineCount: number): 'all' | 'end' | 'some' {
  if (outputs.length > 0 || pipedTo.some((reader) => reader.outputs.length > 0)) return 'some';
  const parts = pipedTo.map(({ program, args }) => {
    if (program === 'tee' || program === 'cat') return 'all';
    if (program === 'tail') return 'end';
    if (program === 'head' && !args.some((word) => word.startsWith('-c')))
      return lineCount < Number(/\d+/.exec(args.join(' '))?.[0] ?? 10) ? 'all' : 'some';
    const keepsFailures = args.some((word) => /(?:^|[|(^])(?:FAIL|fail)\w*(?:$|[|)\\])/.test(word));
    return /^(?:e?grep|rg)$/.test(program) && keepsFailures && !args.some((word) => /^-\w*[vcq]/.test(word))
      ? 'end'
      : 'some';
  });
  return parts.includes('some') ? 'some' : parts.includes('end') ? 'end' : 'all';
}

function echoedChecks({ check }: Judged, lines: string[]): Check[] {
  const scripts = lines.flatMap((line) => ECHOED.exec(line)?.[1] ?? []).slice(0, MAX_ECHOES);
  return scripts
    .flatMap((script) => readShell(script, check.folder).commands.filter(({ passesWithLine }) => passesWithLine))
    .flatMap(checksOf)
    .filter(({ kind }) => kind === check.kind || check.kind !== 'test')
    .slice(0, MAX_ECHOES)
    .map((ran) => ({ ...ran, workspaces: [...check.workspaces, ...ran.workspaces] }));
}

function isSilentPass({ command, check, ran }: Judged, lines: string[]): boolean {
  const isSilent = ({ tool, task }: Check) => SILENT_PASS.test(task ? `${tool} ${task}` : tool);
  const passesAll = command.pipedTo.every(({ program }) => /^(?:head|tail|tee|cat)$/.test(program));
  return (
    (ran.length > 0 ? ran.every(isSilent) : isSilent(check)) &&
    command.pipedTo.length > 0 &&
    command.mergesErrors &&
    passesAll &&
    seenOf(command, lines.filter(Boolean).length + (ran.length > 0 ? 2 : 0)) !== 'some' &&
    lines.every((line) => HOST_REMARK.test(line))
  );
}

/** Judges the checks that the exit code leaves open by what their runners printed. */
function bySummaries(open: Judged[], all: Judged[], found: Found[], lines: string[]): void {
  const speaksOf = ({ kind, language }: Found, { check }: Judged) =>
    kind === undefined
      ? language !== undefined && language === (check.language ?? language)
      : (kind === check.kind || (language === 'rust' && kind === 'build' && check.kind === 'lint')) &&
        (!language ||
          !check.language ||
          language === check.language ||
          !all.some((other) => other.check.language === language));
  const lineCount = lines.join('\n').trimEnd().split('\n').length;
  for (const one of open) {
    const own = found.filter((summary) => speaksOf(summary, one));
    const sawEnd = seenOf(one.command, lineCount) !== 'some';
    // With two runs of one kind, one summary may be either's.
    const runs = (summary: Found) =>
      new Set(all.filter((other) => speaksOf(summary, other)).map(({ command }) => command)).size;
    if (own.some(({ passed }) => !passed)) one.passed = false;
    else if (own.some((summary) => (sawEnd || !summary.needsEnd) && summary.count >= runs(summary))) one.passed = true;
    else if (isSilentPass(one, lines)) one.passed = true;
  }
  // A failure of another kind, such as a compiler's before the tests, or the script runner's own.
  const stray = found.filter((summary) => !summary.passed && !all.some((one) => speaksOf(summary, one)));
  if (stray.length === 0 || open.some(({ passed }) => passed === false)) return;
  const undecided = open.filter(({ passed }) => passed === undefined);
  const [only] = undecided.length > 0 ? undecided : open.slice(-1);
  if (only && (undecided.length > 0 || stray.some(({ isDiagnostic }) => !isDiagnostic))) only.passed = false;
}

/** Puts a line's failure down to its checks, where no later command may have caused it. */
function byFailure(commands: SimpleCommand[], all: Judged[]): void {
  const suspects = all.filter(({ command }) => command.failsLine);
  const culprit = suspects.findIndex(({ passed }) => passed === false);
  if (culprit >= 0) {
    suspects.forEach((one, at) => {
      if (at < culprit && one.command.passesWithLine) one.passed = true;
      if (at > culprit) one.passed = undefined;
    });
    return;
  }
  const other = commands.findLastIndex(
    (command) => command.failsLine && !BLAMELESS.test(command.program) && !all.some((one) => one.command === command),
  );
  const last = suspects.filter(({ command }) => commands.indexOf(command) > other);
  const undecided = last.filter(({ passed }) => !passed);
  // Any check of a chain may be the one that failed, so each of them has to pass.
  for (const one of undecided.length > 0 ? undecided : last.slice(-1)) one.passed = false;
}

const MAX_CHECKS = 20;

/** The checks of a line, each with how it went. */
export function judgeChecks(commands: SimpleCommand[], { exitCode, output }: Ending): Judged[] {
  const all = commands
    .filter(({ isDetached }) => !isDetached)
    .flatMap((command) => checksOf(command).map((check): Judged => ({ command, check, passed: undefined, ran: [] })))
    .slice(-MAX_CHECKS);
  if (all.length === 0) return all;
  for (const one of all) if (exitCode === 0 && one.command.passesWithLine) one.passed = true;
  const open = all.filter(({ passed }) => !passed);
  const scripts = all.filter(({ check }) => RUNS_SCRIPTS.test(check.tool));
  if (output === undefined || (open.length === 0 && scripts.length === 0)) {
    if (exitCode) byFailure(commands, all);
    return all;
  }
  if (open.length === all.length && output.length < ONLY_A_COMPLAINT && MISADDRESSED.some((sign) => sign.test(output)))
    return all;
  const lines = bareLines(output);
  const found = summariesIn(lines);
  for (const one of scripts) {
    const { check } = one;
    one.ran = echoedChecks(one, lines).filter(({ kind }) => scripts.length === 1 || kind === check.kind);
    if (scripts.some((other) => other !== one && other.check.kind === check.kind)) one.ran = [];
    check.language ??= [...one.ran, ...found].find(({ kind, language }) => language && kind === check.kind)?.language;
  }
  bySummaries(open, all, found, lines);
  if (exitCode) byFailure(commands, all);
  return all;
}
