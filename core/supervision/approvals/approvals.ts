import { EventEmitter, once } from 'node:events';
import type { Call, Handlers } from '../../base/operations/handlers.ts';
import type { StartService } from '../../base/operations/service.ts';
import type { Store } from '../../base/store/store.ts';
import { derivedId } from '../../base/system/ids.ts';
import { clip } from '../../base/system/text.ts';
import { type CommandDecision, type CommandRequest, READ_PURPOSE } from '../../contract/approvals.ts';
import { MioError } from '../../contract/errors.ts';
import { hostLabel } from '../../contract/host-names.ts';
import { encoded, type Message, say, type Unworded } from '../../contract/message.ts';
import { noteDecision } from '../events/mark-read.ts';
import { recordEvent } from '../events/record-event.ts';
import { type CommandToRun, recordRequest, selectRequests } from './audit.ts';
import { isPerson } from './authorize.ts';
import { dropQuestions, keepQuestion } from './unlogged.ts';

/** Within hosts' limit of a minute for a tool call. The question outlasts the call, and a second call takes it up. */
const WAIT_MS = 40_000;
const QUESTION_MS = 10 * 60_000;
const MOST_QUESTIONS = 20;

const NOBODY = say(
  'This needs the user\'s approval, and nobody can give it now: Mio\'s app and dashboard are closed, and no terminal runs "mio approvals --watch".',
);

const LEFT = say('Whoever asked has stopped waiting. If you approve, nothing happens until they ask again.');
const LATE = say(
  'The user approved this after whoever asked had stopped waiting, so nothing has happened yet. Tell them to ask again, within ten minutes of the first time.',
);
const TAKEN = say('The user approved this, and it went ahead when it was asked for again.');
const UNUSED = say('The user approved this too late, and it was not asked for again, so nothing happened.');

interface Question {
  id: string;
  expiry: NodeJS.Timeout;
  /** How many calls wait for the answer now. */
  callers: number;
}

function getRequest(store: Store, id: string): Unworded<CommandRequest> | undefined {
  return selectRequests(store, 'id = @id', { id })[0];
}

function decide(mio: Call['mio'], id: string | null, decision: CommandDecision, reason: Message): void {
  const { store, machine } = mio;
  const pending = "decision = 'pending' AND (@id IS NULL OR id = @id)";
  dropQuestions(machine, id);
  if (selectRequests(store, pending, { id }).length === 0) return;
  store.write('approvals', () => {
    const decided = store.all<{ id: string }>(
      `UPDATE command_requests SET decision = @decision, reason = @reason, decided_at = @now WHERE ${pending} RETURNING id`,
      { id, decision, reason: encoded(reason), now: machine.now() },
    );
    for (const request of decided) noteDecision(mio, request.id, decision);
  });
}

/** Changes what is said of a request, if it still stands at `decision`. */
function restate(store: Store, id: string, decision: CommandDecision, reason: Message | null): void {
  const sql = 'UPDATE command_requests SET reason = ? WHERE id = ? AND decision = ?';
  store.write('approvals', () => store.run(sql, reason && encoded(reason), id, decision));
}

function requirePerson({ caller }: Call): void {
  if (!isPerson(caller))
    throw new MioError('denied', say("Commands are approved only in Mio's window or at a terminal."));
}

export function answerApproval(call: Call, id: string, approve: boolean): Unworded<CommandRequest> {
  // Refusing can do no harm, so a browser may.
  if (approve || call.caller.door !== 'dashboard') requirePerson(call);
  const { store } = call.mio;
  return store.write('approvals', () => {
    const request = getRequest(store, id);
    if (!request)
      throw new MioError('not_found', say('There is no request "{id}". "mio approvals" lists them.', { id }));
    if (request.decision !== 'pending')
      throw new MioError('conflict', say('That request is already {decision}.', { decision: say(request.decision) }));
    const answer = say('The user {decided} this {thing}.', {
      decided: say(approve ? 'approved' : 'rejected'),
      thing: say(request.purpose === READ_PURPOSE ? 'file' : 'command'),
    });
    const isLate = approve && request.reason?.$code === LEFT.$code;
    decide(call.mio, id, approve ? 'approved' : 'rejected', isLate ? LATE : answer);
    return getRequest(store, id) ?? request;
  });
}

/** Holds the questions of `commands: ask`. An approval serves once, for the same command, folder and caller. */
export const startApprovals = (({ mio, changes }) => {
  const { store } = mio;
  const questions = new Map<string, Question>();
  const answers = new EventEmitter().setMaxListeners(0);
  let attendants = 0;

  function ask(call: Call, toRun: CommandToRun, key: string): Question {
    const { id } = store.write('approvals', () => {
      const request = recordRequest(call, toRun, 'pending', null);
      if (toRun.logged !== undefined) keepQuestion(mio.machine, request.id, toRun.shown ?? toRun.command);
      const unnamed = say(request.door === 'dashboard' ? 'The dashboard' : 'An agent');
      const sourceName = request.host ? hostLabel(request.host) : unnamed;
      const detail = clip(request.command, 800);
      const text =
        request.purpose === READ_PURPOSE
          ? say('{sourceName} asks to read: {detail}', { sourceName, detail })
          : say('{sourceName} asks to run: {detail}', { sourceName, detail });
      const data = { cwd: request.cwd, purpose: request.purpose, detail };
      recordEvent(mio, {
        type: 'approval',
        source: 'approval',
        sourceId: request.id,
        sourceName,
        text,
        data,
        projectId: request.projectId,
      });
      return request;
    });
    const expiry = setTimeout(() => lapse(key, say('The user did not answer in time.')), QUESTION_MS);
    const question = { id, expiry, callers: 0 };
    questions.set(key, question);
    return question;
  }

  function drop(key: string): void {
    clearTimeout(questions.get(key)?.expiry);
    questions.delete(key);
  }

  /** Ends a question whose answer no call has taken. */
  function lapse(key: string, whyUnanswered: Message): void {
    const id = questions.get(key)?.id;
    if (!id) return;
    drop(key);
    decide(mio, id, 'expired', whyUnanswered);
    restate(store, id, 'approved', UNUSED);
  }

  /** Someone at a browser waits for as long as the question lasts, and cannot ask again from a page that has gone. */
  async function awaitAnswer(
    call: Call,
    key: string,
    question: Question,
  ): Promise<Unworded<CommandRequest> | undefined> {
    const { id } = question;
    const isPage = call.caller.door === 'dashboard';
    const signal = isPage ? call.signal : AbortSignal.any([call.signal, AbortSignal.timeout(WAIT_MS)]);
    if (getRequest(store, id)?.reason) restate(store, id, 'pending', null);
    question.callers++;
    while (getRequest(store, id)?.decision === 'pending' && !signal.aborted) {
      await once(answers, 'answer', { signal }).catch(() => {});
    }
    const request = getRequest(store, id);
    if (--question.callers > 0 || request?.decision !== 'pending') return request;
    if (isPage) lapse(key, say('The page that asked was closed.'));
    else restate(store, id, 'pending', LEFT);
    return request;
  }

  const handlers = {
    async 'approvals.attend'(_, call) {
      if (call.caller.door !== 'dashboard') requirePerson(call);
      attendants++;
      if (!call.signal.aborted) await once(call.signal, 'abort');
      attendants--;
      return {};
    },
    async 'approvals.request'(toRun, call) {
      const { caller } = call;
      const key = derivedId(
        'question',
        toRun.command,
        toRun.shown ?? '',
        toRun.cwd,
        toRun.purpose,
        caller.host ?? '',
        caller.sessionId ?? '',
      );
      if (!questions.has(key) && attendants === 0) return recordRequest(call, toRun, 'refused', NOBODY);
      if (!questions.has(key) && questions.size >= MOST_QUESTIONS) {
        return recordRequest(
          call,
          toRun,
          'refused',
          say("{limit} requests already wait for the user's approval.", { limit: MOST_QUESTIONS }),
        );
      }
      const question = questions.get(key) ?? ask(call, toRun, key);
      call.progress({ message: "Waiting for the user's approval" });
      const request = await awaitAnswer(call, key, question);
      call.signal.throwIfAborted();
      const isOpen = questions.get(key) === question;
      if (!request || (request.decision === 'approved' && !isOpen)) {
        throw new MioError('denied', say('The approval was for one run, which another call has taken.'));
      }
      if (request.decision !== 'pending' && isOpen) drop(key);
      if (request.reason?.$code === LATE.$code) restate(store, request.id, 'approved', TAKEN);
      return request;
    },
  } satisfies Handlers;

  const stopped = say("Mio's runtime stopped before the user answered.");
  decide(mio, null, 'expired', stopped);
  const unsubscribe = changes.subscribe((topics) => topics.includes('approvals') && answers.emit('answer'));
  return {
    handlers,
    dispose() {
      unsubscribe();
      for (const key of [...questions.keys()]) lapse(key, stopped);
    },
  };
}) satisfies StartService;
