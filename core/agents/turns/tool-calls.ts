import type { Turn, TurnStep } from '../../contract/turns.ts';
import { isCheckCommand } from '../outcomes/check-command.ts';
import type { LedgerEntry } from '../outcomes/ledger.ts';
import { type Moment, Outcomes } from '../outcomes/outcomes.ts';
import { hidesFailure } from './command-steps.ts';
import { errorExcerpt, storedText } from './excerpts.ts';
import { type JobReport, jobReports } from './job-reports.ts';
import { withRemarks } from './remarks.ts';
import { asksMio, type ToolUse } from './tool-use.ts';

const MAX_COMMAND = 2000;
const MAX_NAME = 1000;
const MAX_STEPS = 300;
/** Of a longer script, which is mostly a here-document, only the start is read, and its exit code is not used. */
const MAX_PARSED_COMMAND = 200_000;
/** For this many commands after a failure, what the agent says may be about it. */
const REMARKS_WITHIN = 8;
const MAX_REMARKED = 4000;
const MIO_RUN = /\bmio (?:--json )?run /;

export interface ToolResult {
  failed?: boolean;
  /** Stopped or refused by the user, which is no error. */
  cancelled?: boolean;
  exitCode?: number | null;
  /** Also of a call that worked: it shows commits, and how a piped check went. */
  output?: string;
  /** What the host records beside the output, such as the answers to a question. */
  details?: unknown;
}

/** What a turn's tool calls did: redacted and cut to size. */
export interface CallSummary extends Pick<Turn, 'verification' | 'toolErrors' | 'steps' | 'commits' | 'pullRequests'> {
  changedPaths: string[];
  checks: LedgerEntry[];
}

interface ToolCall extends Moment {
  use: ToolUse;
  /** `use.command`, fit to store. */
  command?: string | undefined;
  state: 'open' | 'worked' | 'failed' | 'cancelled';
  exitCode: number | null;
  error?: string | undefined;
  verdict?: 'passed' | 'failed' | undefined;
  said?: string[];
}

function stepsOf({ use, command, state, exitCode, error, verdict, said }: ToolCall): TurnStep[] {
  const details = { ...(error && { error }), ...(verdict && { verdict }), ...(said?.[0] && { said }) };
  if (command) return [{ type: 'command', command, exitCode, ...details }];
  if (error) return [{ type: 'tool-error', tool: use.name, error }];
  return state === 'worked' ? (use.paths ?? []).map((path) => ({ type: 'edit', path })) : [];
}

/** The tool calls of one turn. Each is judged once, as its result comes, so a summary costs no more in a long turn. */
export class ToolCalls {
  readonly #start: { cwd?: string | undefined };
  readonly #elapsed: () => number;
  readonly #byId = new Map<string, ToolCall>();
  /** The calls that started a job, by the job's id and name. */
  readonly #byJob = new Map<string, ToolCall>();
  /** The calls that have steps, in order. */
  readonly #acting: ToolCall[] = [];
  #known: Outcomes | undefined;
  #count = 0;
  #effects = 0;
  #errors = 0;
  #lastCommand: ToolCall | undefined;
  #commandsSinceFailure = Number.POSITIVE_INFINITY;

  /** `elapsed` gives the milliseconds since the turn began. */
  constructor(start: { cwd?: string | undefined }, elapsed: () => number) {
    this.#start = start;
    this.#elapsed = elapsed;
  }

  /** Made late, since a host may name the folder after the turn has begun. */
  get #outcomes(): Outcomes {
    this.#known ??= new Outcomes(this.#start.cwd);
    return this.#known;
  }

  get count(): number {
    return this.#count - this.#effects;
  }

  useOf(id: string): ToolUse | undefined {
    return this.#byId.get(id)?.use;
  }

  add(id: string, given: ToolUse): void {
    const restarted = given.restarts ? this.#byJob.get(given.restarts)?.use : undefined;
    const use = { ...(restarted ?? given), name: storedText(given.name, MAX_NAME) };
    if (use.isEffect) this.#effects++;
    use.paths &&= use.paths.map((path) => storedText(path, MAX_NAME));
    this.#byId.set(id, this.#open(use, { place: this.#count++, after: Math.max(0, this.#elapsed()) }));
  }

  /** False when there is no such call. Some hosts repeat a result, which changes nothing. */
  settle(id: string, result: ToolResult): boolean {
    const call = this.#byId.get(id);
    if (!call) return false;
    if (call.state === 'failed' || call.exitCode !== null || (call.state === 'worked' && !call.command)) return true;
    const { use } = call;
    const { failed, cancelled, exitCode = null, output } = result;
    if (cancelled) {
      call.state = 'cancelled';
      return true;
    }
    const mayStart =
      call.command &&
      (MIO_RUN.test(call.command) || (use.readsJob === undefined && (use.isBackground || exitCode === null)));
    const reports = output && (mayStart || use.readsJob !== undefined) ? jobReports(output) : [];
    const started = mayStart ? reports[0] : undefined;
    if (started?.id) {
      call.state = 'worked';
      this.#byJob.set(started.id, call);
      // Its ending will be the job's, as if it had run in the foreground.
      use.command = use.command?.replace(
        /(?<=\bmio run\b.{0,200}) (?:-b|--background)(?= )|(?:;|&&) *mio wait .*/g,
        '',
      );
    } else this.#end(call, { failed, exitCode: use.isBackground && !failed && !exitCode ? null : exitCode, output });
    if (started?.id || use.readsJob !== undefined) for (const report of reports) this.#hear(report, use);
    return true;
  }

  /** Takes the agent's prose. After a failure, its sentences on cause and change stay with the latest command. */
  remark(message: string): void {
    const call = this.#lastCommand;
    if (call && this.#commandsSinceFailure <= REMARKS_WITHIN)
      call.said = withRemarks(call.said ?? [], storedText(message, MAX_REMARKED));
  }

  /** `modelFailure` is the error that ended the turn, if one did. */
  summary(modelFailure: string): CallSummary {
    const acting = this.#acting;
    const ends = acting.length > 2 * MAX_STEPS ? [...acting.slice(0, MAX_STEPS), ...acting.slice(-MAX_STEPS)] : acting;
    const steps = ends.flatMap(stepsOf);
    if (modelFailure) steps.push({ type: 'tool-error', tool: 'model', error: errorExcerpt(modelFailure) });
    const { ledger, files, commits, pullRequests } = this.#known ?? new Outcomes();
    return {
      verification: ledger.verification,
      checks: ledger.entries,
      toolErrors: this.#errors,
      steps:
        steps.length > MAX_STEPS ? [...steps.slice(0, MAX_STEPS / 3), ...steps.slice((-MAX_STEPS * 2) / 3)] : steps,
      changedPaths: [...files],
      commits: commits.commits,
      pullRequests,
    };
  }

  #open(use: ToolUse, moment: Moment): ToolCall {
    const command = use.command && storedText(use.command, MAX_COMMAND);
    const call: ToolCall = { ...moment, use, command, state: 'open', exitCode: null };
    if (command) this.#keep(call);
    return call;
  }

  #keep(call: ToolCall): void {
    this.#acting.splice(this.#acting.findLastIndex(({ place }) => place <= call.place) + 1, 0, call);
  }

  #end(
    call: ToolCall,
    { failed, exitCode = null, output }: Pick<ToolResult, 'failed' | 'exitCode'> & { output?: string | undefined },
    isJob = false,
  ): void {
    const { use, command } = call;
    call.state = failed || exitCode ? 'failed' : 'worked';
    call.exitCode = exitCode;
    const error = () => {
      if (isJob || !asksMio(use)) call.error ??= errorExcerpt(output ?? '');
      return call.error ?? '';
    };
    if (call.state === 'failed') {
      this.#errors++;
      error();
    }
    if (!command) {
      if (call.error || (call.state === 'worked' && use.paths?.length)) this.#keep(call);
      if (call.state !== 'worked') return;
      this.#outcomes.edited(use.paths ?? [], call);
      if (use.pullRequest !== undefined) this.#outcomes.opened([use.pullRequest], output ?? '');
    } else if (exitCode !== null || (!failed && !use.isBackground)) {
      const whole = use.command ?? '';
      const line = whole.slice(0, MAX_PARSED_COMMAND);
      const ending = line === whole ? { exitCode, output } : { exitCode: null };
      call.verdict = this.#outcomes.ran({ ...ending, line, stored: command, folder: use.folder, error }, call);
      if (exitCode === 0 && !call.verdict && hidesFailure(line, output ?? '')) error();
      // A long turn need not hold every script whole.
      if (exitCode !== null && !isJob) use.command = command;
    }
    if (!command) return;
    this.#lastCommand = call;
    this.#commandsSinceFailure = call.error ? 0 : this.#commandsSinceFailure + 1;
  }

  #hear({ id, name, exitCode, output }: JobReport, { readsJob = '' }: ToolUse): void {
    let call = this.#byJob.get(id || readsJob) ?? (id ? undefined : this.#byJob.get(name));
    if (call && name) this.#byJob.set(name, call);
    if (exitCode === null) return;
    if (!call && !name.endsWith('…') && isCheckCommand(name)) {
      // An earlier turn started it, so it knows nothing of this turn's edits.
      call = this.#open({ name: 'mio', command: name }, { place: -1, after: 0 });
      this.#byJob.set(id || readsJob, call);
    }
    if (call?.exitCode === null) this.#end(call, { exitCode, output }, true);
  }
}
