import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Mio } from '../../base/store/mio.ts';
import type { Machine } from '../../base/system/machine.ts';
import { type Message, say } from '../../contract/message.ts';
import { CHECK_DEFAULTS } from '../../contract/watches.ts';
import { commandRefusal } from '../approvals/authorize.ts';
import { type RunResult, runOnce } from '../jobs/run-once.ts';
import { processTable } from '../processes/table.ts';
import { stopTree } from '../processes/tree.ts';
import { keepOutput, splitLines } from './output.ts';
import { excerpt, judgeText, outcomeOf } from './patterns.ts';
import type { Observation, Probe } from './probe.ts';
import type { WatchRow } from './rows.ts';
import type { Spec } from './spec.ts';
import { StallDetector } from './stalls.ts';
import { withoutZeros } from './tail.ts';

const MAX_OUTPUT_BYTES = 4 << 20;

/** One timeout is often the network's fault, as just after waking. */
const TIMEOUTS_TO_ALARM = 2;
const BROKEN_RUNS_TO_BLIND = 3;

/** What a shell answers when it cannot run the command. */
const NOT_RUNNABLE = [126, 127];
const NOT_RUNNABLE_ON_WINDOWS = 9009;

function lastLineOf(output: string): string {
  return excerpt(splitLines(output.trimEnd().slice(-10_000)).at(-1) ?? '');
}

/** Why a run says nothing about the task. */
export function brokenReason(platform: NodeJS.Platform, run: RunResult, timeoutSeconds: number): Message | undefined {
  if (run.spawnError)
    return say('The check could not start: {reason}', { reason: run.spawnError.replace(/\.?$/, '.') });
  if (run.timedOut) return say('The check took over {seconds} s and was ended.', { seconds: timeoutSeconds });
  if (run.exitCode === null) return say('The check was ended by {signal}.', { signal: run.signal });
  const cannotRun =
    NOT_RUNNABLE.includes(run.exitCode) ||
    // `cmd /c` exits with 1 for an unknown command, and with 9009 only from a batch file.
    (platform === 'win32' &&
      (run.exitCode === NOT_RUNNABLE_ON_WINDOWS || /^'.+' (?:is not recognized|不是内部或外部命令)/.test(run.output)));
  return cannotRun
    ? say('The check cannot run (exit code {exitCode}): {line}', {
        exitCode: run.exitCode,
        line: lastLineOf(run.output),
      })
    : undefined;
}

/** Ends the checks that a killed runtime left behind, which nothing else would time out. Windows does so itself. */
export async function endAbandonedChecks({ platform }: Machine, watchIds: string[]): Promise<void> {
  if (platform === 'win32' || watchIds.length === 0) return;
  const table = processTable(platform);
  const tags = new Set((await table.all()).map(({ tag }) => tag));
  const stop = (tag: string) =>
    stopTree(table, { tag, pid: null, identity: null }, { signal: 'SIGTERM', graceMs: 500 });
  await Promise.all(watchIds.filter((id) => tags.has(id)).map(stop));
}

export class CheckProbe implements Probe {
  readonly #mio: Mio;
  readonly #spec: Spec;
  readonly #command: string;
  #stalls: StallDetector | undefined;

  constructor(mio: Mio, spec: Spec, command: string) {
    this.#mio = mio;
    this.#spec = spec;
    this.#command = command;
  }

  async look(watch: WatchRow, signal: AbortSignal): Promise<Observation> {
    const { machine } = this.#mio;
    const { timeoutSeconds = CHECK_DEFAULTS.timeoutSeconds } = watch.settings;
    const cwd = watch.cwd ?? machine.home;
    // The user may have forbidden the command since it was approved.
    const refusal = this.#spec.byPerson ? undefined : await commandRefusal(this.#mio, this.#command);
    const obstacle = refusal ?? (existsSync(cwd) ? undefined : say("The check's folder {cwd} has gone.", { cwd }));
    if (obstacle) return { trouble: { health: 'blind', detail: obstacle, alarming: true } };

    const run = await runOnce(machine, {
      command: this.#command,
      cwd,
      env: this.#spec.env ?? {},
      timeoutMs: timeoutSeconds * 1000,
      maxBytes: MAX_OUTPUT_BYTES,
      tag: watch.id,
      signal,
    });
    signal.throwIfAborted();
    const outputHash = hash('sha256', `${watch.id} ${run.exitCode} ${run.output}`).slice(0, 16);
    const active = outputHash !== watch.progress.outputHash;
    if (active) keepOutput(this.#mio, watch.id, run.output);

    const detail = brokenReason(machine.platform, run, timeoutSeconds);
    if (detail) {
      const brokenChecks = (watch.progress.brokenChecks ?? 0) + 1;
      const health = brokenChecks >= BROKEN_RUNS_TO_BLIND ? 'blind' : 'degraded';
      const alarming = (run.exitCode !== null && !run.timedOut) || brokenChecks >= TIMEOUTS_TO_ALARM;
      // A check that hangs at a question is broken, and also the likeliest stall.
      const stall = this.#stallAfter(run, watch);
      return { trouble: { health, detail, alarming }, stall, progress: { outputHash, brokenChecks } };
    }
    const { verdict, progress } = await this.#judge(watch, run);
    const stall = this.#stallAfter(run, watch);
    return { verdict, active, stall, progress: { outputHash, brokenChecks: 0, ...progress } };
  }

  nextLookAt({ settings }: WatchRow, now: number): number {
    return now + (settings.intervalSeconds ?? CHECK_DEFAULTS.intervalSeconds) * 1000;
  }

  /** A declared failure comes first, then the ok pattern, or exit code 0 where there is none. */
  async #judge({ settings }: WatchRow, { exitCode, output }: RunResult): Promise<Observation> {
    const byCode = (taskState: 'succeeded' | 'failed'): Observation => {
      const line = lastLineOf(output);
      const detail = line
        ? say('exit code {exitCode}: {line}', { exitCode, line })
        : say('exit code {code}', { code: exitCode });
      return { verdict: { taskState, detail, data: { exitCode } } };
    };
    if (exitCode !== null && settings.failCodes?.includes(exitCode)) return byCode('failed');
    const judged = await judgeText(this.#mio.machine, this.#spec, withoutZeros(output));
    if (judged) return outcomeOf(judged);
    return this.#spec.ok === undefined && exitCode === 0 ? byCode('succeeded') : {};
  }

  #stallAfter({ output, exitCode }: RunResult, { settings, progress }: WatchRow): Observation['stall'] {
    if (settings.semanticMode === 'off') return undefined;
    const now = this.#mio.machine.now();
    this.#stalls ??= new StallDetector(progress.stall);
    this.#stalls.seeReport(splitLines(output.slice(-10_000) || `no output, exit code ${exitCode}`), now);
    return this.#stalls.stall(now);
  }
}
