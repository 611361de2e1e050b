import { win32 } from 'node:path';
import type { HookCall, HookProtocol, Moment, Payload } from '../../agents/hooks/protocol.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { codeOf } from '../../contract/errors.ts';
import type { HostName } from '../../contract/host-names.ts';
import { type Message, say } from '../../contract/message.ts';
import { noteHookGaveUp } from '../../manage/install/gave-up.ts';
import { noteHookRan } from '../../manage/install/sightings.ts';
import { promptVector } from '../../memory/meaning/ask.ts';
import type { Vector } from '../../memory/model/vector.ts';
import { sessionStartContext } from '../../memory/recall/opening.ts';
import { correctionContext } from '../../memory/recall/rules.ts';
import {
  commandContext,
  failureContext,
  fileContext,
  promptContext,
  withoutCommand,
} from '../../memory/recall/unasked.ts';
import { wrap } from '../../memory/recall/wrap.ts';
import { logInjection, stampLatestInjection } from '../../memory/recall-log/log.ts';
import { holdTelling } from '../../supervision/events/telling.ts';
import { takeHandoff } from '../../supervision/handoffs/handoffs.ts';
import { collectEvents, type InboxRow } from '../../supervision/inbox/inbox.ts';
import { findSession, type SessionRow, updateSession } from '../../supervision/sessions/sessions.ts';
import { trackSession, trackWhilePaused, withHostProcess } from '../../supervision/tracking/track.ts';
import { claimNudge } from '../../supervision/wakes/claim.ts';
import { confirmContinuation, confirmWake } from '../../supervision/wakes/evidence.ts';
import { leaveCall, recordLateCalls } from '../../supervision/wakes/late-calls.ts';
import { bytesOf, runningWork, takeMissedNews, takeNews } from '../../supervision/wakes/news.ts';
import { takeBackUntold } from '../../supervision/wakes/untold.ts';
import { wakeIdsIn, wakesHeardIn } from '../../supervision/wakes/wording.ts';

/** Jobs and events get this much of a session's opening 2 KB, and no more of a later prompt or tool result. */
const NEWS_BYTES = 1100;

/** The model may take this much of the time that is left, so that words can still answer. */
const MEANING_SHARE = 0.3;

export interface HookRun {
  host: HostName;
  protocol: HookProtocol;
  payload: Payload;
  /** No further step begins after this `process.uptime()`. */
  deadline: number;
  /** Ended by whoever prints the answer. */
  telling: string;
  /** A process below the host, where that is not this one's parent. */
  startedBy?: number;
  /** From `meaningOfPrompt`. */
  vector?: Vector | undefined;
  /** Brings into the store what a session in `cwd` expects to find when it opens. */
  prepareStore?(mio: Mio, cwd: string): void;
}

/** A call once it is recorded: its session, and the messages of the wakes that it confirmed. */
interface Tracked {
  session: SessionRow;
  woken: InboxRow[];
}

/** Runs one step if there is time. A failure costs only that step. */
type Attempt = <Result>(step: () => Result) => Result | undefined;

/** For the text that this write has just logged, which then leaves the log if it is never printed. */
function stamped({ store, machine }: Mio, telling: string, text: string): string {
  holdTelling(machine, telling);
  stampLatestInjection(store, telling);
  return text;
}

function logged(mio: Mio, session: SessionRow, trigger: 'handoff' | 'news', text: string): string {
  const to = { host: session.host, sessionId: session.session_id, projectId: session.project_id };
  mio.store.write('injections', () => logInjection(mio, to, trigger, Buffer.byteLength(text), []));
  return text;
}

/** In one transaction, so that nothing counts as heard unless the text is returned. */
function opening(
  mio: Mio,
  { prepareStore, telling }: HookRun,
  session: SessionRow,
  cwd: string,
  moment: Moment,
): string | null {
  const { store } = mio;
  const cause = moment.type === 'start' ? moment.cause : undefined;
  return store.write('sessions', () => {
    if (findSession(store, session.session_id)?.greeted) return null;
    const handoff = cause === 'compact' ? '' : takeHandoff(mio, session, telling);
    // The usual opening then follows with the next prompt or tool result.
    if (handoff)
      return stamped(mio, telling, logged(mio, session, 'handoff', `<mio-context>\n${handoff}\n</mio-context>`));
    updateSession(store, session.session_id, { greeted: 1 });
    prepareStore?.(mio, cwd);
    function lines(projectId: string): string[] {
      collectEvents(mio);
      const own = moment.type === 'start' ? takeNews(mio, telling, session, NEWS_BYTES * 0.7) : [];
      const news = [...own, ...takeMissedNews(mio, telling, projectId, NEWS_BYTES * 0.7 - bytesOf(own))];
      return [...news, ...runningWork(mio, projectId, session, NEWS_BYTES - bytesOf(news))];
    }
    const audience = { host: session.host, sessionId: session.session_id, cwd };
    const text = sessionStartContext(mio, audience, { lines, reset: cause === 'compact' || cause === 'clear' });
    return text && stamped(mio, telling, text);
  });
}

function isNotice({ senderOf }: HookProtocol, prompt: string): boolean {
  const sender = senderOf?.(prompt);
  return sender === 'wake' || sender === 'host' || wakeIdsIn(prompt).length > 0;
}

/** Undefined unless the call is a prompt and the runtime has the model loaded. */
export async function meaningOfPrompt(mio: Mio, { protocol, payload, deadline }: HookRun): Promise<Vector | undefined> {
  const call = protocol.read(payload, mio.machine.env);
  if (!call?.heard || call.moment.type !== 'prompt' || isNotice(protocol, call.moment.prompt)) return undefined;
  const patienceMs = Math.max(0, deadline - process.uptime()) * 1000 * MEANING_SHARE;
  return promptVector(mio, withoutCommand(call.moment.prompt), patienceMs);
}

function recalled(mio: Mio, { host, vector }: HookRun, { sessionId, moment }: HookCall, cwd: string): string | null {
  const audience = { host, sessionId, cwd };
  if (moment.type === 'prompt') return promptContext(mio, audience, moment.prompt, vector);
  if (moment.type !== 'tool') return null;
  if (moment.failure) return failureContext(mio, audience, moment.failure);
  const touched = [...(moment.read ?? []), ...(moment.edited ?? [])];
  return touched.length > 0 ? fileContext(mio, audience, touched) : null;
}

function aboutRules(mio: Mio, host: HostName, { sessionId, moment }: HookCall, cwd: string): string | null {
  const audience = { host, sessionId, cwd };
  if (moment.type === 'prompt') return correctionContext(mio, audience, moment.prompt);
  return 'command' in moment && moment.command ? commandContext(mio, audience, moment.command) : null;
}

function news(mio: Mio, { telling }: HookRun, { session, woken }: Tracked): string | null {
  return mio.store.write([], () => {
    const lines = takeNews(mio, telling, session, NEWS_BYTES, woken);
    return lines.length > 0 ? stamped(mio, telling, logged(mio, session, 'news', wrap(lines))) : null;
  });
}

function contextFor(mio: Mio, run: HookRun, call: HookCall, tracked: Tracked | undefined, attempt: Attempt): string {
  const { moment } = call;
  const cwd = call.cwd ?? tracked?.session.cwd;
  const recalls = cwd && !(moment.type === 'prompt' && isNotice(run.protocol, moment.prompt));
  const own = call.subagent || call.heard === 'perhaps' ? undefined : tracked;
  return [
    own && cwd && !own.session.greeted && attempt(() => opening(mio, run, own.session, cwd, moment)),
    own && moment.type !== 'start' && attempt(() => news(mio, run, own)),
    recalls && attempt(() => recalled(mio, run, call, cwd)),
    recalls && attempt(() => aboutRules(mio, run.host, call, cwd)),
  ]
    .filter(Boolean)
    .join('\n');
}

const canContinue = (moment: Moment) => moment.type === 'stopping' || (moment.type === 'stop' && !moment.isFinal);

function confirmWakes(mio: Mio, call: HookCall): InboxRow[] {
  return wakesHeardIn(call).flatMap((id) => confirmWake(mio, call.sessionId, id));
}

function trackPaused(mio: Mio, call: HookCall): true {
  recordLateCalls(mio);
  confirmWakes(mio, call);
  trackWhilePaused(mio, call);
  return true;
}

/** A wake is confirmed in the same write, so that its evidence is either recorded or left for later with the call. */
function track(mio: Mio, { host, protocol, startedBy }: HookRun, call: HookCall): Tracked {
  takeBackUntold(mio);
  recordLateCalls(mio);
  return mio.store.write('sessions', () => {
    const isWorkingOn = protocol.continueWith && (call.moment.type === 'tool' || canContinue(call.moment));
    const before = isWorkingOn && findSession(mio.store, call.sessionId);
    if (before) confirmContinuation(mio, before);
    noteHookRan(mio, host);
    const session = trackSession(mio, host, call, protocol.headlessCommand, startedBy);
    return { session, woken: confirmWakes(mio, call) };
  });
}

function leaveForLater({ machine, log }: Mio, { host, protocol, startedBy }: HookRun, call: HookCall): void {
  try {
    leaveCall(machine, host, withHostProcess(machine, call, protocol.headlessCommand, startedBy));
  } catch (error) {
    log.error(`A call of the ${host} hook is lost`, error);
  }
}

function answerCall(mio: Mio, run: HookRun, call: HookCall, attempt: Attempt): object | undefined {
  const { protocol, payload } = run;
  if (call.moment.type === 'command') {
    // Every command waits for this, so all else is left to the call that follows it.
    const { cwd } = call;
    return protocol.answer((cwd && attempt(() => aboutRules(mio, run.host, call, cwd))) || '', payload);
  }
  const paused = attempt(() => readSettings(mio.store).paused);
  const tracked = paused === false ? attempt(() => track(mio, run, call)) : undefined;
  const isRecorded = paused ? attempt(() => trackPaused(mio, call)) : tracked !== undefined;
  if (!isRecorded) leaveForLater(mio, run, call);
  if (paused !== false) return protocol.answer('', payload);
  if (tracked && protocol.continueWith && canContinue(call.moment)) {
    const nudge = attempt(() => claimNudge(mio, tracked.session, run.telling));
    if (nudge) return protocol.continueWith(nudge.text);
  }
  return protocol.answer(call.heard ? contextFor(mio, run, call, tracked, attempt) : '', payload);
}

/** A relative folder would be taken from wherever this process runs. Windows' test passes every system's absolute paths. */
function withSoundFolder(call: HookCall): HookCall {
  const { cwd = '' } = call;
  return win32.isAbsolute(cwd) && !/\0|[\\/][^\\/]{256}/.test(cwd) ? call : { ...call, cwd: undefined };
}

/** Does all that one call of a hook asks for, and returns what to print. */
export function respond(mio: Mio, run: HookRun): object | undefined {
  const { host, protocol, payload, deadline } = run;
  let obstacle: Message | undefined;
  const attempt: Attempt = (step) => {
    try {
      if (process.uptime() < deadline) return step();
      obstacle ??= say('its time ran out.');
    } catch (error) {
      const isBusy = codeOf(error)?.startsWith('SQLITE_BUSY');
      if (!isBusy) mio.log.error(`A step of the ${host} hook failed`, error);
      obstacle ??= isBusy ? say('the database was busy.') : say('a step failed.');
    }
    return undefined;
  };
  const call = protocol.read(payload, mio.machine.env);
  const answer = call ? answerCall(mio, run, withSoundFolder(call), attempt) : protocol.answer('', payload);
  if (obstacle) noteHookGaveUp(mio, host, obstacle);
  return answer;
}
