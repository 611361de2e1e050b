import { EventEmitter, once } from 'node:events';
import type { Call, Handlers } from '../../base/operations/handlers.ts';
import type { StartService } from '../../base/operations/service.ts';
import type { Store } from '../../base/store/store.ts';
import { derivedId } from '../../base/system/ids.ts';
import { clip } from '../../base/system/text.ts';
import { MioError } from '../../contract/errors.ts';
import { hostLabel } from '../../contract/host-names.ts';
import { type CommandDecision, type CommandRequest, READ_PURPOSE } from '../../contract/jobs.ts';
import { encoded, type Message, say, type Unworded } from '../../contract/message.ts';
import { recordEvent } from '../events/record-event.ts';
import { type CommandToRun, recordRequest, selectRequests } from './audit.ts';
import { isPerson } from './authorize.ts';
import { dropQuestions, keepQuestion } from './unlogged.ts';

/** Within hosts' limit of a minute for a tool call. The question outlasts the call, and a second call takes it up. */
const WAIT_MS = 40_000;
const QUESTION_MS = 10 * 60_000;
const MOST_QUESTIONS = 20;

const NOBODY = say(
  'This needs the user\'s approval, and nobody can give it now: Mio\'s app is closed and no terminal runs "mio approvals --watch".',
);

function getRequest(store: Store, id: string): Unworded<CommandRequest> | undefined {
  return selectRequests(store, 'id = @id', { id })[0];
}

function decide({ store, machine }: Call['mio'], id: string | null, decision: CommandDecision, reason: Message): void {
  const pending = "decision = 'pending' AND (@id IS NULL OR id = @id)";
  dropQuestions(machine, id);
  if (selectRequests(store, pending, { id }).length === 0) return;
  store.write('approvals', () =>
    store.run(
      `UPDATE command_requests SET decision = @decision, reason = @reason, decided_at = @now WHERE ${pending}`,
      {
        id,
        decision,
        reason: encoded(reason),
        now: machine.now(),
      },
    ),
  );
}

function requirePerson({ caller }: Call): void {
  if (!isPerson(caller))
    throw new MioError('denied', say("Commands are approved only in Mio's window or at a terminal."));
}

export function answerApproval(call: Call, id: string, approve: boolean): Unworded<CommandRequest> {
  requirePerson(call);
  const { store } = call.mio;
  return store.write('approvals', () => {
    const request = getRequest(store, id);
    if (!request)
      throw new MioError('not_found', say('There is no request "{id}". "mio approvals" lists them.', { id }));
    if (request.decision !== 'pending')
      throw new MioError('conflict', say('That request is already {decision}.', { decision: say(request.decision) }));
    decide(
      call.mio,
      id,
      approve ? 'approved' : 'rejected',
      say('The user {decided} this {thing}.', {
        decided: say(approve ? 'approved' : 'rejected'),
        thing: say(request.purpose === READ_PURPOSE ? 'file' : 'command'),
      }),
    );
    return getRequest(store, id) ?? request;
  });
}

/** Holds the questions of `commands: ask`. An approval serves once, for the same command, folder and caller. */
export const startApprovals = (({ mio, changes }) => {
  const { store } = mio;
  const questions = new Map<string, { id: string; expiry: NodeJS.Timeout }>();
  const answers = new EventEmitter().setMaxListeners(0);
  let attendants = 0;

  function ask(call: Call, toRun: CommandToRun, key: string): string {
    const { id } = store.write('approvals', () => {
      const request = recordRequest(call, toRun, 'pending', null);
      if (toRun.logged !== undefined) keepQuestion(mio.machine, request.id, toRun.shown ?? toRun.command);
      const sourceName = request.host ? hostLabel(request.host) : say('An agent');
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
    const expiry = setTimeout(() => {
      questions.delete(key);
      decide(mio, id, 'expired', say('The user did not answer in time.'));
    }, QUESTION_MS);
    questions.set(key, { id, expiry });
    return id;
  }

  const handlers = {
    async 'approvals.attend'(_, call) {
      requirePerson(call);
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
      const id = questions.get(key)?.id ?? ask(call, toRun, key);
      call.progress({ message: "Waiting for the user's approval" });
      const signal = AbortSignal.any([call.signal, AbortSignal.timeout(WAIT_MS)]);
      while (getRequest(store, id)?.decision === 'pending' && !signal.aborted) {
        await once(answers, 'answer', { signal }).catch(() => {});
      }
      call.signal.throwIfAborted();
      const request = getRequest(store, id);
      const question = questions.get(key);
      if (!request || (request.decision === 'approved' && question?.id !== id)) {
        throw new MioError('denied', say('The approval was for one run, which another call has taken.'));
      }
      if (request.decision !== 'pending' && question?.id === id) {
        clearTimeout(question.expiry);
        questions.delete(key);
      }
      return request;
    },
  } satisfies Handlers;

  const expireAll = () => decide(mio, null, 'expired', say("Mio's runtime stopped before the user answered."));
  expireAll();
  const unsubscribe = changes.subscribe((topics) => topics.includes('approvals') && answers.emit('answer'));
  return {
    handlers,
    dispose() {
      unsubscribe();
      for (const { expiry } of questions.values()) clearTimeout(expiry);
      expireAll();
    },
  };
}) satisfies StartService;
