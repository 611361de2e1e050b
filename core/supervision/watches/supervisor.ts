import { isDeepStrictEqual } from 'node:util';
import type { Mio } from '../../base/store/mio.ts';
import { say } from '../../contract/message.ts';
import type { Topic } from '../../contract/topics.ts';
import { UNRESOLVED } from '../events/rows.ts';
import { CheckProbe, endAbandonedChecks } from './check-probe.ts';
import { commit, isNews } from './commit.ts';
import { FileProbe } from './file-probe.ts';
import { groupProbe } from './group-probe.ts';
import type { Probe } from './probe.ts';
import { getWatch, isLooking, isUnclosed, selectWatches, UNCLOSED, type WatchRow } from './rows.ts';
import { nextDueAt, Step } from './rules.ts';
import { deleteSpec, readSpec } from './spec.ts';

/** Timers stand still while the machine sleeps, so the clock is read at least this often. */
const LONGEST_TIMER_MS = 5000;
/** A timer this late means that the machine slept, or that its clock was set. */
const JUMP_MS = 20_000;
const SAVE_PROGRESS_MS = 5000;
const RETRY_MS = 5000;
/** A busy file is read in batches, however many notices it sends. */
const BETWEEN_LOOKS_MS = 25;

const specLost: Probe = {
  look: async () => ({
    trouble: {
      health: 'blind',
      detail: say('Its spec file is gone. Close the watch and start it again.'),
      alarming: true,
    },
  }),
  nextLookAt: () => Number.POSITIVE_INFINITY,
};

interface Tracked {
  watch: WatchRow;
  probe: Probe | undefined;
  stop: AbortController;
  lookAt: number;
  lookedAt: number;
  looking: Promise<void> | undefined;
  /** Deadlines wait for the first look after a gap, since the task may have finished meanwhile. */
  stale: boolean;
  saveAt: number;
  /** Holds back the rules of time after a failed write. */
  retryAt: number;
}

const isStale = (watch: WatchRow, probe: Probe | undefined, now: number) =>
  probe !== undefined && nextDueAt(watch) <= now;

/** Drives every unclosed watch from one timer. It is the only writer of their rows. */
export class Supervisor {
  readonly #mio: Mio;
  readonly #tracked = new Map<string, Tracked>();
  /** By watch: what must end before it may look again, so that its checks never overlap. */
  readonly #winding = new Map<string, Promise<unknown>>();
  #timer: NodeJS.Timeout | undefined;
  #timerAt = Number.POSITIVE_INFINITY;

  constructor(mio: Mio) {
    this.#mio = mio;
    const watches = selectWatches(mio.store, UNCLOSED);
    const checks = watches.filter(({ kind }) => kind === 'check').map(({ id }) => id);
    const cleared = endAbandonedChecks(mio.machine, checks).catch((error) => mio.log.error('Ending old checks', error));
    for (const id of checks) this.#winding.set(id, cleared);
    for (const watch of watches) this.#track(new Step(watch, mio.machine.now()).restartSilence().watch);
  }

  /** With progress that may not be stored yet. */
  current(id: string): WatchRow | undefined {
    return this.#tracked.get(id)?.watch;
  }

  /** Stores a change that a caller asked for, and carries on from it. */
  apply(step: Step, alongside?: () => void): void {
    commit(this.#mio, step, alongside);
    this.#untrack(step.watch.id);
    if (isUnclosed(step.watch)) this.#track(step.watch);
  }

  /** Resolves once the watch has been looked at, by the look under way if there is one. */
  async look(id: string): Promise<void> {
    const tracked = this.#tracked.get(id);
    await (tracked?.probe ? this.#look(tracked) : this.#winding.get(id));
  }

  /** A look that began earlier may have missed what the caller knows to have happened. */
  async lookAfresh(id: string): Promise<void> {
    await this.#tracked.get(id)?.looking;
    await this.look(id);
  }

  /** For writes by other parts of Mio. */
  notice(topics: Topic[]): void {
    const { store, machine } = this.#mio;
    for (const tracked of [...this.#tracked.values()]) {
      const { id, kind, finishedAt } = tracked.watch;
      if (topics.includes('projects') && !this.#refresh(tracked)) continue;
      if (kind === 'group' && (topics.includes('jobs') || topics.includes('watches'))) this.#nudge(tracked);
      if (finishedAt === null || !topics.includes('events')) continue;
      // A finished watch closes once every episode of it is resolved.
      const episodes = store.get<{ total: number; left: number }>(
        `SELECT count(*) AS total, total(${UNRESOLVED}) AS left FROM episodes WHERE source_id = ?`,
        id,
      );
      if (episodes?.total && episodes.left === 0) this.apply(new Step(tracked.watch, machine.now()).close());
    }
  }

  /** Does whatever is due. The timer calls it. */
  tick(): void {
    const now = this.#mio.machine.now();
    const jumped = now > this.#timerAt + JUMP_MS || now < this.#timerAt - LONGEST_TIMER_MS - JUMP_MS;
    clearTimeout(this.#timer);
    this.#timerAt = Number.POSITIVE_INFINITY;
    for (const tracked of [...this.#tracked.values()]) {
      if (jumped) {
        tracked.watch = new Step(tracked.watch, now).restartSilence().watch;
        Object.assign(tracked, {
          stale: isStale(tracked.watch, tracked.probe, now),
          lookAt: now,
          lookedAt: 0,
          retryAt: 0,
        });
      }
      if (tracked.probe && now >= tracked.lookAt) void this.#look(tracked);
      if (now >= this.#rulesDueAt(tracked)) {
        try {
          this.#advance(tracked, new Step(tracked.watch, now).passTime());
        } catch (error) {
          this.#mio.log.error(`Updating ${tracked.watch.id} failed`, error);
          tracked.retryAt = now + RETRY_MS;
        }
      }
      this.#schedule(tracked);
    }
  }

  async dispose(): Promise<void> {
    clearTimeout(this.#timer);
    for (const id of [...this.#tracked.keys()]) this.#untrack(id);
    await Promise.all(this.#winding.values());
  }

  #probeFor(watch: WatchRow, nudge: () => void): Probe | undefined {
    if (!isLooking(watch) || watch.kind === 'deadline') return undefined;
    if (watch.kind === 'group') return groupProbe(this.#mio.store);
    const spec = readSpec(this.#mio.machine, watch.id);
    if (watch.progress.runaway && spec) return undefined;
    if (spec?.path) return new FileProbe(this.#mio, spec, spec.path, nudge);
    return spec?.command ? new CheckProbe(this.#mio, spec, spec.command) : specLost;
  }

  #track(watch: WatchRow): void {
    const probe = this.#probeFor(watch, () => this.#nudge(tracked));
    const tracked: Tracked = {
      watch,
      probe,
      stop: new AbortController(),
      lookAt: 0,
      lookedAt: 0,
      looking: undefined,
      stale: isStale(watch, probe, this.#mio.machine.now()),
      saveAt: Number.POSITIVE_INFINITY,
      retryAt: 0,
    };
    this.#tracked.set(watch.id, tracked);
    this.#schedule(tracked);
  }

  #untrack(id: string): void {
    const tracked = this.#tracked.get(id);
    if (!tracked) return;
    this.#tracked.delete(id);
    tracked.stop.abort();
    tracked.probe?.dispose?.();
    const winding = Promise.all([this.#winding.get(id), tracked.looking]).then(() => {
      if (this.#winding.get(id) === winding) this.#winding.delete(id);
    });
    this.#winding.set(id, winding);
  }

  /** Merging projects moves a watch, and forgetting one deletes it. False when it has gone. */
  #refresh(tracked: Tracked): boolean {
    const { id } = tracked.watch;
    const stored = getWatch(this.#mio.store, id);
    if (stored) tracked.watch = { ...tracked.watch, projectId: stored.projectId };
    else {
      this.#untrack(id);
      deleteSpec(this.#mio.machine, id);
    }
    return stored !== undefined;
  }

  #nudge(tracked: Tracked): void {
    tracked.lookAt = Math.min(tracked.lookAt, tracked.lookedAt + BETWEEN_LOOKS_MS);
    this.#schedule(tracked);
  }

  #look(tracked: Tracked): Promise<void> {
    tracked.looking ??= this.#lookOnce(tracked).finally(() => {
      tracked.looking = undefined;
      this.#schedule(tracked);
    });
    return tracked.looking;
  }

  async #lookOnce(tracked: Tracked): Promise<void> {
    const { probe, stop } = tracked;
    const { machine, log } = this.#mio;
    await this.#winding.get(tracked.watch.id);
    if (!probe || stop.signal.aborted) return;
    // A nudge during the look brings this forward again.
    Object.assign(tracked, { lookAt: Number.POSITIVE_INFINITY, lookedAt: machine.now() });
    try {
      const seen = await probe.look(tracked.watch, stop.signal);
      if (stop.signal.aborted) return;
      this.#advance(tracked, new Step(tracked.watch, machine.now()).observe(seen));
      tracked.lookAt = Math.min(tracked.lookAt, probe.nextLookAt(tracked.watch, machine.now()));
    } catch (error) {
      if (stop.signal.aborted) return;
      log.error(`Looking at ${tracked.watch.id} failed`, error);
      // What the look found was not stored, so a new probe must find it again.
      probe.dispose?.();
      tracked.probe = this.#probeFor(tracked.watch, () => this.#nudge(tracked));
      tracked.lookAt = machine.now() + RETRY_MS;
    }
    // A look that began before the machine slept has not seen what happened since.
    if (tracked.lookedAt !== 0) tracked.stale = false;
  }

  #advance(tracked: Tracked, step: Step): void {
    const before = tracked.watch;
    const { watch, now } = step;
    if (!isNews(before, step) && now < tracked.saveAt) {
      if (!isDeepStrictEqual(before, watch)) tracked.saveAt = Math.min(tracked.saveAt, now + SAVE_PROGRESS_MS);
      tracked.watch = watch;
      return;
    }
    if (!this.#refresh(tracked)) return;
    watch.projectId = tracked.watch.projectId;
    if (!isLooking(watch) || watch.progress.runaway !== before.progress.runaway) return void this.apply(step);
    commit(this.#mio, step);
    Object.assign(tracked, { watch, saveAt: Number.POSITIVE_INFINITY });
  }

  #rulesDueAt({ watch, stale, saveAt, retryAt }: Tracked): number {
    return stale ? Number.POSITIVE_INFINITY : Math.max(retryAt, Math.min(nextDueAt(watch), saveAt));
  }

  /** Brings the timer forward to when this watch next needs it. */
  #schedule(tracked: Tracked): void {
    if (tracked.stop.signal.aborted) return;
    const now = this.#mio.machine.now();
    const lookAt = tracked.probe && !tracked.looking ? tracked.lookAt : Number.POSITIVE_INFINITY;
    const at = Math.max(now, Math.min(lookAt, this.#rulesDueAt(tracked), now + LONGEST_TIMER_MS));
    // A timer that is overdue stays as it is, so that its tick sees the jump.
    if (at >= this.#timerAt) return;
    clearTimeout(this.#timer);
    this.#timerAt = at;
    this.#timer = setTimeout(() => this.tick(), at - now);
  }
}
