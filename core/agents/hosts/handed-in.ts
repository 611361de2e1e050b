// The format in which any tool can hand Mio its turns, one to a line. docs/hosts.md describes it.
import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { complaint } from '../../contract/field-problems.ts';
import { decoded, type Message, say } from '../../contract/message.ts';
import type { FileTranscripts, RecordReader } from '../adapter/transcripts.ts';
import type { TurnDraft } from '../turns/draft.ts';
import { type Fields, timeOf } from '../turns/fields.ts';
import type { TurnRecorder } from '../turns/recorder.ts';
import { toolUse } from '../turns/tool-use.ts';
import { agentNamed } from './identify.ts';

const words = z.string({ error: complaint('must be text') });
const identifier = z
  .union([z.string().min(1), z.number()], { error: complaint('must be text or a number') })
  .transform(String);
const TIME = complaint('must be a time such as 2026-05-01T09:30:00Z, or epoch seconds or milliseconds');
const time = z
  .union([z.string().regex(/^(?:\d{9,13}$|\d{4}-\d\d-\d\d[T ]\d\d:\d\d)/, TIME), z.number()], { error: TIME })
  .transform(timeOf)
  .pipe(z.number({ error: TIME }));

const stepFormat = z.union(
  [z.object({ command: words, exitCode: z.int().nullish(), output: words.nullish() }), z.object({ edit: words })],
  { error: complaint('must have "command", perhaps with a whole "exitCode" and "output", or "edit"') },
);

const turnFormat = z.object({
  host: words.transform(agentNamed).pipe(z.string({ error: complaint('must be a name') })),
  session: identifier,
  time,
  prompt: words.trim().min(1, complaint('must not be empty')),
  id: identifier.nullish(),
  answer: words.nullish(),
  endTime: time.nullish(),
  outcome: z
    .enum(['success', 'failure', 'aborted'], { error: complaint('must be success, failure or aborted') })
    .nullish(),
  cwd: words.refine(isAbsolute, complaint('must be an absolute path')).nullish(),
  branch: words.nullish(),
  model: words.nullish(),
  steps: z.array(stepFormat, { error: complaint('must be a list') }).nullish(),
});

function faultOf(record: Fields): Message | undefined {
  const issue = turnFormat.safeParse(record).error?.issues[0];
  if (!issue) return undefined;
  const isMissing = record[String(issue.path[0])] === undefined;
  return say('"{field}" {problem}', {
    field: issue.path.join('.'),
    problem: isMissing ? say('is missing') : decoded(issue.message),
  });
}

function takeStep(turn: TurnDraft, id: string, step: z.infer<typeof stepFormat>): void {
  if ('edit' in step) {
    turn.call(id, toolUse('edit', { path: step.edit }));
    turn.result(id, {});
  } else {
    turn.call(id, toolUse('shell', step));
    turn.result(id, { exitCode: step.exitCode ?? null, output: step.output ?? '' });
  }
}

function reader(turns: TurnRecorder): RecordReader {
  return (record) => {
    const given = turnFormat.safeParse(record).data;
    if (!given) return false;
    const { host, prompt } = given;
    // Two tools may both count their sessions from 1.
    const sessionId = `${host}:${given.session}`;
    const key = `${sessionId}:${given.id ?? `${given.time}:${prompt}`}`;
    turns.at(given.time);
    const turn = turns.begin({ key, host, sessionId, cwd: given.cwd ?? undefined, branch: given.branch ?? undefined });
    turn.ask(prompt).model = given.model ?? '';
    for (const [index, step] of (given.steps ?? []).entries()) takeStep(turn, `${index}`, step);
    turns.at(given.endTime);
    turn.say(given.answer ?? '');
    turn.end(given.outcome ?? 'success');
    return true;
  };
}

export const transcripts: FileTranscripts = {
  kind: 'files',
  layout: { folders: /^[^/]+$/, files: /\.jsonl$/ },
  faultOf,
  reader,
};
