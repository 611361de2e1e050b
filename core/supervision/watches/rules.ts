import { isoTime } from '../../base/system/text.ts';
import { DAY_MS } from '../../base/system/time.ts';
import type { EpisodeKind, EventData, EventType } from '../../contract/events.ts';
import { type Message, say, sentences, type Unworded, verbatim, word } from '../../contract/message.ts';
import { excerpt } from './patterns.ts';
import type { Observation, Verdict } from './probe.ts';
import { isLooking, isUnclosed, type Trouble, type WatchRow } from './rows.ts';
import type { Stall } from './stalls.ts';

/** From its start, or from its deadline where it has one. */
export const DEFAULT_LIFE_MS = DAY_MS;
/** A finished watch stays in lists this long, unless its episode is answered first. */
const LINGER_MS = 30 * 60_000;
/** Health that comes and goes is announced at most this often. */
const ALARM_COOLDOWN_MS = 10 * 60_000;
const KEPT_FINDINGS = 10;
const NEVER = Number.POSITIVE_INFINITY;

export interface Notice {
  type: EventType;
  text: Message;
  episode?: EpisodeKind | undefined;
  data?: Unworded<EventData> | undefined;
}

/** A change to a watch, with all that must be stored in the same transaction. Nothing here reads a clock or a file. */
export class Step {
  readonly watch: WatchRow;
  readonly notices: Notice[] = [];
  /** Episodes that end before the notices open theirs. */
  readonly endings: { state: 'resolved' | 'superseded'; kinds?: EpisodeKind[] }[] = [];
  readonly now: number;

  constructor(watch: WatchRow, now: number) {
    this.watch = { ...watch, settings: { ...watch.settings }, progress: { ...watch.progress } };
    this.now = now;
  }

  observe({ verdict, trouble, active, stall, progress }: Observation): this {
    const { watch, now } = this;
    if (progress?.runaway) {
      const text = about(watch, runawayDetail(progress.runaway));
      this.notices.push({ type: 'pattern-timeout', text, episode: 'degraded' });
      watch.progress.alarmed = true;
    }
    Object.assign(watch.progress, progress, { trouble });
    if (active) {
      watch.lastActivityAt = now;
      Object.assign(watch.progress, { quietSince: now, silent: false });
    }
    if (verdict) return this.#finish(verdict);
    if (watch.taskState === 'unknown' && (active || watch.kind === 'group')) watch.taskState = 'running';
    if (stall !== undefined) this.setStall(stall);
    return this.assessHealth(active);
  }

  /** Applies whatever has fallen due. */
  passTime(): this {
    const { watch, now } = this;
    if (now >= deadlineDueAt(watch)) this.#passDeadline();
    if (now >= silenceDueAt(watch)) watch.progress.silent = true;
    if (now >= expiryDueAt(watch)) {
      this.#end('expired');
      this.endings.push({ state: 'superseded', kinds: ['degraded', 'stalled'] });
      const text = about(watch, say('the watch expired without a verdict.'));
      this.notices.push({ type: 'expired', text, episode: 'outcome-unknown' });
    } else if (now >= closingDueAt(watch)) {
      this.#end('closed');
      // Good news that no agent is waiting for needs no answer.
      if (!watch.sessionId) this.endings.push({ state: 'resolved', kinds: ['succeeded'] });
    }
    return isLooking(watch) ? this.assessHealth() : this;
  }

  /** Time during which Mio was not looking does not count as silence. */
  restartSilence(): this {
    this.watch.progress.quietSince = this.now;
    return this;
  }

  moveDeadline(deadlineAt: number | null): this {
    const { watch } = this;
    Object.assign(watch, { deadlineAt, finishedAt: null });
    watch.progress.deadlineAnnounced = false;
    this.endings.push({ state: 'superseded', kinds: ['deadline'] });
    if (deadlineAt && watch.expiresAt && watch.expiresAt <= deadlineAt) watch.expiresAt = deadlineAt + DEFAULT_LIFE_MS;
    return this;
  }

  close(): this {
    this.#end('closed');
    this.endings.push({ state: 'resolved' });
    return this;
  }

  /** A finished watch stays in lists again, for what is left of its time there. */
  linger(): this {
    this.watch.lifecycle = 'active';
    return this;
  }

  setStall(stall: Stall | null): this {
    const { watch, now } = this;
    if (stall?.kind === watch.progress.stall) return this;
    if (watch.progress.stall) this.endings.push({ state: 'superseded', kinds: ['stalled'] });
    if (watch.taskState === 'blocked') watch.taskState = 'running';
    watch.progress.stall = stall?.kind;
    if (!stall) return this;
    const { kind } = stall;
    const line = excerpt(stall.line);
    const earlier = watch.progress.findings ?? [];
    watch.progress.findings = [{ kind, line, timestamp: isoTime(now) }, ...earlier].slice(0, KEPT_FINDINGS);
    if (watch.settings.semanticMode !== 'active') return this;
    if (kind === 'waiting-for-input') watch.taskState = 'blocked';
    const what = kind === 'repeating' ? say('repeats without progress') : say('seems to wait for input');
    const text = say('{name} {what}: {detail}', { name: watch.name, what, detail: line });
    this.notices.push({ type: 'stalled', text, episode: 'stalled', data: { reason: kind, line } });
    return this;
  }

  /** A healthy watch keeps the remark made when it was created until `sawOutput`. */
  assessHealth(sawOutput = false): this {
    const { watch, now } = this;
    const trouble = troubleOf(watch);
    if (trouble || sawOutput || watch.health !== 'healthy') watch.detail = trouble?.detail ?? null;
    watch.health = trouble?.health ?? 'healthy';
    if (!trouble && watch.progress.alarmed) {
      watch.progress.alarmed = false;
      this.endings.push({ state: 'superseded', kinds: ['degraded'] });
    }
    if (trouble && now >= alarmDueAt(watch)) {
      Object.assign(watch.progress, { alarmed: true, alarmedAt: now });
      const data = { health: trouble.health, reason: watch.progress.trouble?.alarming ? 'broken' : 'silence' };
      this.notices.push({ type: 'degraded', text: about(watch, trouble.detail), episode: 'degraded', data });
    }
    return this;
  }

  #finish({ taskState, detail, ...verdict }: Verdict): this {
    const { watch } = this;
    const data = { ...verdict.data, detail: word(detail) };
    const isKnown = taskState !== 'unknown';
    Object.assign(watch, { taskState, detail, health: isKnown ? 'healthy' : 'blind', finishedAt: this.now });
    this.endings.push({ state: 'superseded' });
    const text = isKnown
      ? say('{name} {verdict}: {detail}', { name: watch.name, verdict: say(taskState), detail })
      : about(watch, detail);
    if (taskState === 'unknown') this.notices.push({ type: 'degraded', text, data, episode: 'outcome-unknown' });
    else this.notices.push({ type: taskState, text, data, episode: taskState === 'cancelled' ? undefined : taskState });
    return this;
  }

  #passDeadline(): void {
    const { watch } = this;
    watch.progress.deadlineAnnounced = true;
    const isBare = watch.kind === 'deadline';
    if (isBare) watch.finishedAt = this.now;
    const objective = watch.objective && watch.objective !== watch.name ? watch.objective : undefined;
    const passed = isBare ? say('the deadline has passed.') : say('the deadline has passed without a verdict.');
    const text = about(watch, sentences(passed, objective !== undefined && verbatim(objective)));
    const data = { deadlineAt: isoTime(watch.deadlineAt), kind: watch.kind, objective };
    this.notices.push({ type: 'deadline', text, episode: 'deadline', data });
  }

  #end(lifecycle: 'closed' | 'expired'): void {
    this.watch.lifecycle = lifecycle;
    this.watch.finishedAt ??= this.now;
  }
}

const about = ({ name }: WatchRow, detail: Message) => say('{name}: {detail}', { name, detail });

function runawayDetail(which: string): Message {
  return say('The {which} pattern takes too long on this output. Nothing is judged until you update it.', { which });
}

function troubleOf({ kind, progress, settings }: WatchRow): Trouble | undefined {
  const { runaway, trouble, silent } = progress;
  if (runaway) return { health: 'blind', detail: runawayDetail(runaway), alarming: true };
  if (!silent || trouble?.alarming) return trouble;
  const seconds = settings.silenceSeconds ?? 0;
  const span =
    seconds >= 120 ? say('{minutes} min', { minutes: Math.round(seconds / 60) }) : say('{seconds} s', { seconds });
  const silence =
    kind === 'check'
      ? say("The check's output has not changed for {span}.", { span })
      : say('Nothing has been written for {span}.', { span });
  return {
    health: trouble?.health ?? 'degraded',
    detail: sentences(trouble?.detail, silence),
    alarming: true,
  };
}

function deadlineDueAt(watch: WatchRow): number {
  return isLooking(watch) && !watch.progress.deadlineAnnounced ? (watch.deadlineAt ?? NEVER) : NEVER;
}

function silenceDueAt(watch: WatchRow): number {
  const { silent, quietSince = watch.createdAt } = watch.progress;
  const { silenceSeconds } = watch.settings;
  return isLooking(watch) && silenceSeconds && !silent ? quietSince + silenceSeconds * 1000 : NEVER;
}

function alarmDueAt(watch: WatchRow): number {
  const { alarmed, alarmedAt } = watch.progress;
  if (!isLooking(watch) || alarmed || !troubleOf(watch)?.alarming) return NEVER;
  // The caller chose the silence limit, and it paces itself.
  return alarmedAt === undefined || watch.progress.silent ? 0 : alarmedAt + ALARM_COOLDOWN_MS;
}

function expiryDueAt(watch: WatchRow): number {
  return watch.finishedAt === null ? (watch.expiresAt ?? NEVER) : NEVER;
}

function closingDueAt(watch: WatchRow): number {
  return isUnclosed(watch) && watch.finishedAt !== null ? watch.finishedAt + LINGER_MS : NEVER;
}

/** Whether only the answer to an episode that opened at `openedAt` has closed the watch so early. */
export function wasClosedByAnswer({ lifecycle, finishedAt }: WatchRow, openedAt: number, now: number): boolean {
  return lifecycle === 'closed' && finishedAt !== null && finishedAt <= openedAt && now < finishedAt + LINGER_MS;
}

/** When `passTime` next has something to do. */
export function nextDueAt(watch: WatchRow): number {
  return Math.min(
    deadlineDueAt(watch),
    silenceDueAt(watch),
    alarmDueAt(watch),
    expiryDueAt(watch),
    closingDueAt(watch),
  );
}
