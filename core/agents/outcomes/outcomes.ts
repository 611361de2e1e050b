import { stripVTControlCharacters } from 'node:util';
import { redact, redactJson } from '../../base/redaction/redact.ts';
import { readShell } from '../../base/shell/shell.ts';
import { pathFrom } from '../../base/shell/words.ts';
import { clip } from '../../base/system/text.ts';
import type { PullRequest } from '../../contract/turns.ts';
import { CommitLog } from './commits.ts';
import { type Ending, type Judged, judgeChecks } from './judge.ts';
import { CheckLedger, type CheckRun } from './ledger.ts';
import { openedPullRequests, requestedTitles } from './pull-requests.ts';
import { isNamed, isScratch, writtenBy } from './written-files.ts';

const MAX_FILES = 300;
const MAX_PULL_REQUESTS = 30;
const MAX_PATH = 1000;
const MAX_COMMAND = 300;
const MAX_ERROR = 500;
/** Runners sum up at the end, and git at the start. */
const OUTPUT_END = 20_000;
/** Most of an agent's commands, which need no parser. */
const ONLY_LOOKS =
  /^(?:ls|cat|grep|rg|head|tail|wc|pwd|which|git (?:status|diff|show|log|branch))\b[^;&|<>`$\n]*(?:2>(?:&1|\/dev\/null) ?)?(?:\| ?(?:head|tail|wc|sort)\b[ \w-]*)?$/;

/** When in its turn a call began. */
export interface Moment {
  /** How many calls came before it. */
  place: number;
  after: number;
}

export interface RanLine extends Ending {
  line: string;
  /** `line`, fit to store. */
  stored: string;
  folder?: string | undefined;
  /** What of the output to keep, should a check have failed. */
  error(): string;
}

function readable(output: string): string {
  const ends = output.length > 2 * OUTPUT_END ? `${output.slice(0, OUTPUT_END)}\n${output.slice(-OUTPUT_END)}` : output;
  return (ends.includes('\x1b') ? stripVTControlCharacters(ends) : ends).replaceAll('\r\n', '\n');
}

function toRun({ check, ran, passed = false }: Judged, given: RanLine, after: number): CheckRun {
  const { line, stored, exitCode } = given;
  const error = passed ? '' : clip(given.error(), MAX_ERROR).toWellFormed();
  const identity = { check, ran };
  return {
    type: 'check',
    after,
    command: clip(stored, MAX_COMMAND).toWellFormed(),
    passed,
    exitCode,
    ...(error && { error }),
    ...(stored === line && ran.length === 0 ? identity : (redactJson(identity) as typeof identity)),
  };
}

/** What a turn's calls have proved and produced so far: redacted and bounded. */
export class Outcomes {
  readonly ledger = new CheckLedger();
  readonly commits = new CommitLog();
  readonly files = new Set<string>();
  readonly #pullRequests = new Map<string, PullRequest>();
  readonly #folder: string;

  constructor(folder = '.') {
    this.#folder = pathFrom('.', folder);
  }

  get pullRequests(): PullRequest[] {
    return [...this.#pullRequests.values()];
  }

  /** For an editing tool, whose paths are fit to store. */
  edited(paths: string[], { place, after }: Moment): void {
    for (const path of paths) this.#keepFile(path);
    if (paths.some((path) => !isScratch(pathFrom(this.#folder, path), this.#folder)))
      this.ledger.add({ type: 'edit', after }, place);
  }

  opened(titles: string[], output: string): void {
    for (const request of openedPullRequests(titles, output)) {
      if (this.#pullRequests.size < MAX_PULL_REQUESTS) this.#pullRequests.set(request.url, request);
    }
  }

  /** Takes in a shell line that has ended. Returns how its checks went, where its exit code does not say. */
  ran(given: RanLine, moment: Moment): 'passed' | 'failed' | undefined {
    if (!this.commits.lacksHash && ONLY_LOOKS.test(given.line)) return undefined;
    const ending = { exitCode: given.exitCode, output: given.output && readable(given.output) };
    const { commands } = readShell(given.line, pathFrom(this.#folder, given.folder ?? '.'));
    const judged = judgeChecks(commands, ending);
    const checking = new Set(judged.map(({ command }) => command));
    // A chain stops at its failure, which is its last command unless a check shows otherwise.
    const failed = judged.find(({ passed, command }) => passed === false && command.failsLine)?.command;
    const stop = ending.exitCode ? (failed ?? commands.findLast(({ failsLine }) => failsLine)) : undefined;
    const stopsAt = stop ? commands.indexOf(stop) : commands.length;
    commands.forEach((command, at) => {
      const place = moment.place + at / commands.length;
      const keepsOutput = ![command, ...command.pipedFrom].some((source) => checking.has(source));
      if (at < stopsAt || command === failed)
        this.#wrote(writtenBy(command, keepsOutput, ending.output ?? ''), { ...moment, place });
      for (const one of judged) {
        if (one.command === command && one.passed !== undefined)
          this.ledger.add(toRun(one, given, moment.after), place);
      }
    });
    this.commits.take(commands, ending);
    if (commands.some(({ program }) => /^(?:gh|glab|tea)$/.test(program)))
      this.opened(requestedTitles(commands, this.commits.commits.at(-1)?.subject ?? ''), ending.output ?? '');
    if (ending.exitCode || judged.every(({ command }) => ending.exitCode === 0 && command.passesWithLine))
      return undefined;
    if (judged.some(({ passed }) => passed === false)) return 'failed';
    return judged.every(({ passed }) => passed) ? 'passed' : undefined;
  }

  #wrote(paths: string[], { place, after }: Moment): void {
    const kept = paths.slice(0, MAX_FILES).filter((path) => !isScratch(path, this.#folder));
    for (const path of kept) {
      if (isNamed(path, this.#folder) && path.length <= MAX_PATH) this.#keepFile(redact(path).toWellFormed());
    }
    if (kept.some((path) => !/^(?:~|\$HOME)\/\./.test(path))) this.ledger.add({ type: 'edit', after }, place);
  }

  #keepFile(path: string): void {
    if (this.files.size < MAX_FILES) this.files.add(path);
  }
}
