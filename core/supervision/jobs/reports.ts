import type { Mio } from '../../base/store/mio.ts';
import { clip } from '../../base/system/text.ts';
import type { Job } from '../../contract/jobs.ts';
import { type Message, say, sentences, verbatim, word } from '../../contract/message.ts';
import { findFix } from '../../memory/fixes/fixes.ts';
import { BRIEF_LINES, briefLines } from '../events/brief.ts';
import type { NewEvent } from '../events/record-event.ts';
import { failureLines } from './output/failure.ts';
import type { DueBatch } from './output/output.ts';
import { type JobRow, toJob } from './rows.ts';

/** Enough of the log's end to recognise an error that was fixed before. */
const FIX_LINES = 200;

/** An event, less what every event of a job has in common. */
export type Report = Omit<NewEvent, 'source' | 'sourceId' | 'sourceName' | 'projectId'>;

export function describeOutcome(job: Pick<Job, 'status' | 'exitCode' | 'signal' | 'leftovers'>): Message {
  const outcome = {
    running: say('is running'),
    exited: job.signal
      ? say('was killed by {signal}', { signal: job.signal })
      : say('exited with code {exitCode}', { exitCode: job.exitCode }),
    stopped: say('was stopped'),
    'timed-out': say('timed out and was stopped'),
    lost: say('is gone and left no exit code'),
  }[job.status];
  return job.leftovers > 0
    ? say('{outcome}, leaving {leftovers|# process|# processes} running', { outcome, leftovers: job.leftovers })
    : outcome;
}

export function batchReport({ type, count, line, texts }: DueBatch): Report {
  const shown = count > BRIEF_LINES ? texts.slice(0, BRIEF_LINES - 1) : texts;
  const omitted = count > shown.length && { omitted: count - shown.length };
  return { type, count, text: verbatim(''), data: { line, lines: briefLines(shown), ...omitted } };
}

export function runawayReport(row: JobRow): Report {
  const text = say(
    'The pattern /{pattern}/ took too long and was turned off. From now on all output counts as matching. Look for nested repetition such as (a+)+.',
    { pattern: clip(row.pattern ?? '', 200) },
  );
  return { type: 'pattern-timeout', text };
}

export function recoveryReport(row: JobRow, crashes: number): Report {
  const text = say('{name} failed {crashes|# time|# times} and is running again after a restart.', {
    name: row.name,
    crashes,
  });
  return { type: 'warning', text, count: crashes };
}

/** `isHeard` says that whoever waits for the job gets the question in reply. */
export function questionReport({ id, name, question }: JobRow, isHeard: boolean): Report {
  const text = say('{name} is waiting for input. Answer with "mio send {id} TEXT", or monitor_start\'s id and input.', {
    name,
    id,
  });
  const quiet = isHeard && { wake: false, foreground: true };
  return { type: 'question', text, data: { lines: question ? [question] : [], ...quiet } };
}

/** Whoever asks for a stop needs no news of it: the owner no wake, and the user no notification. */
export type Asker = 'owner' | 'user';

interface ExitDetails {
  /** The run's output, or both ends of a long one, redacted. */
  output: string[];
  /** A sentence on who holds the port that it could not have. */
  portHolder: Message | undefined;
  /** Failed runs before this one that no event has reported. */
  crashes: number;
  /** Someone is waiting for the job, and sees the outcome without being told. */
  foreground: boolean;
  askedBy: Asker | undefined;
}

export function exitReport(mio: Mio, row: JobRow, details: ExitDetails): Report {
  const { output, portHolder, crashes, foreground, askedBy } = details;
  const { status, exit_code: exitCode, signal } = row;
  const failed = status !== 'stopped' && (status !== 'exited' || exitCode !== 0);
  const fix =
    failed && status === 'exited' ? findFix(mio, output.slice(-FIX_LINES).join('\n'), row.project_id) : undefined;
  const room = BRIEF_LINES - (fix ? 2 : 1);
  const printed = failed ? output.filter((line) => line.trim()) : [];
  const cause = status === 'exited' && printed.length > room ? failureLines(printed, room) : undefined;
  const ended = { name: row.name, outcome: describeOutcome(toJob(row)) };
  const ending =
    crashes > 0
      ? say('{name} {outcome} after {crashes|# restart|# restarts}.', { ...ended, crashes })
      : say('{name} {outcome}.', ended);
  return {
    type: 'exit',
    count: status === 'exited' && failed ? crashes + 1 : 1,
    text: portHolder ? sentences(ending, portHolder) : ending,
    data: {
      status,
      ...(portHolder && { portHolder: word(portHolder) }),
      exitCode,
      signal,
      lines: briefLines(cause ?? printed.slice(-room)),
      ...(cause && { leadsWithCause: true }),
      ...(crashes > 0 && { restarts: crashes }),
      ...(row.leftovers > 0 && { leftovers: row.leftovers }),
      ...(fix?.saysCure && { fix: fix.summary, fixId: fix.id }),
      ...(foreground && { foreground }),
      ...((foreground || askedBy === 'owner') && { wake: false }),
    },
    read: askedBy === 'user',
    episode: !failed || foreground ? undefined : status === 'lost' ? 'outcome-unknown' : 'failed',
  };
}

export function describeSpared(daemons: string[] = []): string | undefined {
  return daemons.length > 0 ? `Left running, since other programs share them: ${daemons.join(', ')}.` : undefined;
}
