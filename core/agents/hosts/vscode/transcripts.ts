import { hash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Origin, Outcome } from '../../../contract/turns.ts';
import type { DatabaseTranscripts, StoredSession } from '../../adapter/transcripts.ts';
import { warnOfWord } from '../../adapter/transcripts-drift.ts';
import { readWhole, warnOfSize } from '../../adapter/whole-file.ts';
import { type Fields, fields, integer, isOverfull, items, parseFields, sum, text, timeOf } from '../../turns/fields.ts';
import { type TurnRecorder, UNKNOWN_FORMAT } from '../../turns/recorder.ts';
import { replay } from './transcripts-log.ts';
import { takeResponse } from './transcripts-response.ts';
import { workspaceFolder } from './transcripts-workspace.ts';

/** By `modelState.value`. The last is a response that waits for the user. */
const OUTCOMES: Outcome[] = ['unfinished', 'success', 'aborted', 'failure', 'unfinished'];

const MAX_MEGABYTES = 128;

interface Session {
  id: string;
  cwd: string | undefined;
  createdAt: number;
}

function outcomeOf(turns: TurnRecorder, { modelState, isCanceled, result }: Fields): Outcome {
  const { errorDetails } = fields(result);
  if (isCanceled || fields(errorDetails).code === 'canceled') return 'aborted';
  if (!modelState) return errorDetails ? 'failure' : result ? 'success' : 'unfinished';
  const outcome = OUTCOMES[integer(fields(modelState).value) ?? -1];
  if (!outcome) warnOfWord(turns, 'state', fields(modelState).value);
  return outcome === 'success' && errorDetails ? 'failure' : (outcome ?? 'unfinished');
}

/** A button such as "Continue" is sent as a prompt, and so is the end of a command in the background. */
function originOf({ isSystemInitiated, confirmation }: Fields): Origin | undefined {
  if (isSystemInitiated) return 'wake';
  return confirmation ? 'host' : undefined;
}

const startOf = (request: Fields, { createdAt }: Session) => timeOf(request.timestamp) ?? createdAt;

function takeRequest(turns: TurnRecorder, request: Fields, session: Session): void {
  const prompt = text(request.message) || text(fields(request.message).text);
  const result = fields(request.result);
  const metadata = fields(result.metadata);
  const startedAt = startOf(request, session);
  turns.at(startedAt);
  const turn = turns.begin({
    // A fork gives its copies new ids.
    key: `${timeOf(request.timestamp) ?? text(request.requestId)}:${hash('sha256', prompt).slice(0, 16)}`,
    sessionId: session.id,
    cwd: session.cwd,
    origin: originOf(request),
    isCopy: startedAt < session.createdAt,
  });
  turn.ask(prompt);
  turn.model = text(metadata.resolvedModel) || text(request.modelId).replace(/^copilot\//, '');
  turns.replying();
  takeResponse(turns, turn, items(request.response));
  for (const summary of items(metadata.summaries ?? [metadata.summary])) {
    turn.keep({ kind: 'summary', text: text(summary.text) });
  }
  turn.spend(
    '',
    sum(request.promptTokens ?? metadata.promptTokens),
    sum(request.completionTokens ?? metadata.outputTokens),
  );
  turns.at(fields(request.modelState).completedAt ?? startedAt + sum(fields(result.timings).totalElapsed));
  turn.end(outcomeOf(turns, request), text(fields(result.errorDetails).message));
}

/** Undefined for a file that is over a limit. */
function stateIn(path: string): { state: Fields; isWhole: boolean } | undefined {
  const content = readWhole(path, MAX_MEGABYTES);
  if (content === undefined) return undefined;
  if (path.endsWith('.jsonl')) {
    const log = replay(content);
    return !log.isWhole && content.split('\n').some(isOverfull) ? undefined : log;
  }
  const state = parseFields(content);
  return !state && isOverfull(content) ? undefined : { state: fields(state), isWhole: state !== undefined };
}

/** A position is the time of a request, since those before it can be removed. */
function* read(path: string, savedAt: number, turns: TurnRecorder, position: number): Iterable<void> {
  const found = stateIn(path);
  if (!found) return warnOfSize(turns, path, MAX_MEGABYTES);
  const { state, isWhole } = found;
  const hasRequests = Array.isArray(state.requests) || Object.keys(state).length === 0;
  if (!isWhole || !hasRequests) turns.warning = UNKNOWN_FORMAT;
  const session: Session = {
    id: text(state.sessionId) || basename(path).replace(/\.jsonl?$/, ''),
    cwd: workspaceFolder(join(path, '..', '..')),
    createdAt: timeOf(state.creationDate) ?? 0,
  };
  const requests = items(state.requests);
  for (const request of requests.filter((one) => startOf(one, session) >= position)) {
    turns.position = startOf(request, session);
    takeRequest(turns, request, session);
    yield;
  }
  turns.title(text(state.customTitle));
  if (!isWhole || !Array.isArray(state.requests)) return;
  // Restoring a checkpoint marks the requests after it, and the next prompt removes them.
  const standing = requests.filter((request) => !request.shouldBeRemovedOnSend);
  turns.undoDuring(
    session.id,
    { from: 0, until: savedAt + 1 },
    standing.map((request) => startOf(request, session)),
  );
}

function sessionsInFile(path: string): StoredSession[] {
  // An older version's file stays beside the log that took its place.
  if (path.endsWith('.json') && existsSync(`${path}l`)) return [];
  const { size, mtimeMs } = statSync(path);
  const activeAt = Math.floor(mtimeMs);
  return [
    {
      id: basename(path),
      version: `${size}:${mtimeMs}`,
      activeAt,
      read: (turns, position) => read(path, activeAt, turns, position),
    },
  ];
}

// Any line of a log can change any request, so a session is read as a whole, like one in a database.
export const transcripts: DatabaseTranscripts = {
  kind: 'database',
  layout: {
    folders: /^(?:workspaceStorage(?:\/[^/]+(?:\/chatSessions)?)?|globalStorage(?:\/emptyWindowChatSessions)?)$/,
    files: /^(?:workspaceStorage\/[^/]+\/chatSessions|globalStorage\/emptyWindowChatSessions)\/[^/]+\.jsonl?$/,
  },
  sessions: () => [],
  sessionsInFile,
};
