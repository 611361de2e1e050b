// Goes through an agent's steps for the errors that it got rid of, and how.

import { isCheckCommand } from '../../agents/outcomes/check-command.ts';
import { commandKey, hasPassed, hidesExitCode, onlyLooks } from '../../agents/turns/command-steps.ts';
import { errorSignatures, type Signed } from '../../agents/turns/error-signature.ts';
import { type Call, callsIn } from '../../base/shell/typed-calls.ts';
import { clip } from '../../base/system/text.ts';
import type { CommandStep, TurnStep } from '../../contract/turns.ts';
import { bypasses, replaces } from './replacement.ts';
import { type Swap, swapOf } from './swap.ts';

export interface Episode {
  /** The places among the steps of the failure, and of the command that showed it gone. */
  failedAt: number;
  curedAt: number;
  command: string;
  errors: Signed[];
  /** The edits and commands in between. */
  steps: TurnStep[];
  said: string[];
  /** The command that worked in its place. */
  instead?: string;
  swap?: Swap | undefined;
}

interface Run {
  at: number;
  step: CommandStep;
  calls: Call[];
  errors: Signed[];
  suspects: Call[];
}

const MAX_STEPS = 12;
/** In commands after the failure. */
const RETRY_WITHIN = 40;
const REPLACED_WITHIN = 3;

const BOOKKEEPING = /^git (?:add|commit|reset|stash|push)\b/;

const textOf = (call: Call) => call.join(' ');
const isLooking = ({ calls, step }: Run) => calls.every(onlyLooks) && !/[^2&]> *[^\s&/]/.test(step.command);

/** The calls of a chain that may be the one that failed. */
function suspectsAmong(calls: Call[], error: Signed | undefined): Call[] {
  if (calls.length <= 1 || !error) return calls;
  const acting = calls.some((call) => !onlyLooks(call)) ? calls.filter((call) => !onlyLooks(call)) : calls;
  const words = error.line.split(/[\s:'"`]+/);
  const hint = error.kind === 'lint' ? /lint|check|clippy|ruff/ : error.kind === 'test' ? /test|spec/ : undefined;
  const named = acting.filter((call) => (hint ? hint.test(textOf(call)) : words.includes(call[0] ?? '')));
  if (named.length > 0) return named;
  // A commit runs hooks, which run checks.
  const commits = acting.filter((call) => attemptOf(call) === 'git commit');
  if (error.kind && commits.length > 0 && !acting.some((call) => isCheckCommand(textOf(call)))) return commits;
  const checks = error.kind === 'build' ? acting.filter((call) => isCheckCommand(textOf(call))) : [];
  return checks.length > 0 ? checks.slice(-1) : acting;
}

/** Behind a pipe, 0 proves only that what failed the same line before has stopped doing so. */
function provesPass(failure: CommandStep, retry: CommandStep): boolean {
  if (!hasPassed(retry)) return false;
  if (retry.verdict || !hidesExitCode(retry.command)) return true;
  return !failure.verdict && commandKey(failure.command) === commandKey(retry.command);
}

function doneBetween(steps: TurnStep[], runs: Run[], from: Run, to: Run): TurnStep[] {
  const between = steps.slice(from.at + 1, to.at);
  const hasEdits = between.some(({ type }) => type === 'edit');
  // Beside an edit, other checks and git's bookkeeping are only the way to the next try.
  const isRoutine = (call: Call) => onlyLooks(call) || BOOKKEEPING.test(textOf(call)) || isCheckCommand(textOf(call));
  const mayCure = (run: Run) =>
    hasPassed(run.step) !== false &&
    !isLooking(run) &&
    !isRetry(from, run) &&
    !(hasEdits && run.calls.every(isRoutine));
  const kept = new Map<string, TurnStep>();
  for (const step of between) {
    if (step.type === 'edit') kept.set(step.path, step);
    const run = runs.find((candidate) => candidate.step === step);
    if (!run || !mayCure(run)) continue;
    const { command, exitCode } = run.step;
    kept.set(commandKey(command), { type: 'command', command: clip(command, 300), exitCode });
  }
  return [...kept.values()].slice(-MAX_STEPS);
}

/** A commit is the same attempt, whatever its message. */
const attemptOf = (call: Call = []) => textOf(call).replace(/^git commit\b.*/s, 'git commit');

function isRetry(failure: Run, run: Run): boolean {
  const suspect = failure.suspects.at(-1) ?? [];
  return run.calls.some((call) => attemptOf(call) === attemptOf(suspect) && !bypasses(suspect, call));
}

/** Whether the retry's own line holds the cure: another folder, or a command before it. */
function curesItself(failure: Run, retry: Run): boolean {
  const folderOf = ({ step }: Run) => /^\s*cd (\S+)/.exec(step.command)?.[1];
  const known = failure.calls.map(attemptOf);
  const leading = retry.calls.slice(
    0,
    retry.calls.findIndex((call) => attemptOf(call) === attemptOf(failure.suspects.at(-1))),
  );
  const isPrepared = leading.some((call) => !known.includes(attemptOf(call)) && !onlyLooks(call));
  return isPrepared || folderOf(retry) !== folderOf(failure);
}

/** Of several errors that stand alone, those that a further failure of the same kind no longer shows. */
function goneBy(failure: Run, retry: Run): Signed[] {
  const left = new Set(retry.errors.map(({ signature }) => signature));
  const isComparable = ({ kind }: Signed) => kind && retry.errors.every((error) => error.kind === kind);
  if (retry.errors.length === 0 || retry.step.error?.includes('\n…\n')) return [];
  return failure.errors.filter((error) => isComparable(error) && !left.has(error.signature));
}

function episodeOf(steps: TurnStep[], failure: Run, later: Run[]): Episode | undefined {
  function until(end: Run, errors: Signed[]): Episode {
    const before = [failure, ...later.filter(({ at }) => at < end.at)].flatMap(({ step }) => step.said ?? []);
    const after = hasPassed(end.step) ? (end.step.said ?? []).slice(0, 2).filter(looksBack) : [];
    const done = doneBetween(steps, later, failure, end);
    const command = failure.step.command;
    return { failedAt: failure.at, curedAt: end.at, command, errors, steps: done, said: [...before, ...after] };
  }
  const settles = ({ step }: Run) => hasPassed(step) === false || provesPass(failure.step, step);
  const retry = later.find((run) => isRetry(failure, run) && settles(run));
  const retried = retry && until(retry, hasPassed(retry.step) ? failure.errors : goneBy(failure, retry));
  if (retried && retried.errors.length > 0 && retried.steps.length > 0) return retried;
  const passedAt = retry && hasPassed(retry.step) ? retry.at : steps.length;
  if (retry && retried && retry.at === passedAt && curesItself(failure, retry))
    return { ...retried, instead: retry.step.command };
  const edit = steps.findIndex((step, at) => at > failure.at && step.type === 'edit');
  const unedited = later.filter(({ at }) => at <= passedAt && (edit < 0 || at < edit));
  const found = replacementOf(failure, unedited);
  return found && { ...until(found.run, failure.errors), instead: found.run.step.command, swap: found.swap };
}

function replacementOf(failure: Run, later: Run[]): { run: Run; swap: Swap | undefined } | undefined {
  const error = failure.errors.at(-1);
  const known = failure.calls.map(textOf);
  const tries = later.filter((run) => !isLooking(run) || isLooking(failure)).slice(0, REPLACED_WITHIN);
  // Of `a || b`, nothing tells which has worked.
  for (const run of tries.filter(({ step }) => hasPassed(step) && !step.command.includes('||'))) {
    for (const failed of failure.suspects) {
      const worked = run.calls.find((call) => error && !known.includes(textOf(call)) && replaces(failed, call, error));
      // What a compiler says depends on the files that it was given.
      if (worked) return { run, swap: error?.kind === 'build' ? undefined : swapOf(failed, worked) };
    }
  }
  return undefined;
}

/** After a pass an agent mostly speaks of what comes next. */
export const looksBack = (remark: string): boolean =>
  /\b(?:(?:issue|problem|cause|reason|bug|fix|error|failure) was|(?:was|were) (?:missing|wrong|stale|outdated|caused|not|too|still)|failed because|had (?:not|no|to))\b|因为|原因/i.test(
    remark,
  );

/** The latest first. Attempts that left the same error standing are not part of its episode. */
export function episodesIn(steps: TurnStep[]): Episode[] {
  const runs = steps.flatMap((step, at): Run[] => {
    if (step.type !== 'command') return [];
    const errors = hasPassed(step) === false ? errorSignatures(step.error ?? '') : [];
    const calls = callsIn(step.command);
    return [{ at, step, calls, errors, suspects: suspectsAmong(calls, errors[0]) }];
  });
  return runs
    .flatMap((run, index) => {
      const later = runs.slice(index + 1, index + 1 + RETRY_WITHIN);
      return (run.errors.length > 0 && episodeOf(steps, run, later)) || [];
    })
    .reverse();
}
