import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { connectToRuntime, type RuntimeConnection } from '../core/base/socket/connection.ts';
import { reachRuntime, stopRuntime } from '../core/base/socket/control.ts';
import { FrozenRuntime } from '../core/base/socket/frozen.ts';
import { ensureRuntime } from '../core/base/socket/launch.ts';
import { wasStoppedOnPurpose } from '../core/base/socket/stopped.ts';
import type { Machine } from '../core/base/system/machine.ts';
import type { Connection } from '../core/contract/bridge.ts';
import type { Caller } from '../core/contract/caller.ts';
import { MioError, reasonOf } from '../core/contract/errors.ts';
import { type Message, say, type Wordings, worded } from '../core/contract/message.ts';
import type { Invoke } from '../core/contract/operations.ts';
import type { Topic } from '../core/contract/topics.ts';

const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 10_000;

/** A runtime that lived this long was healthy, so the next restart is quick again. */
const HEALTHY_MS = 30_000;

/** How often to look for a runtime that someone else started after the user had stopped it. */
const STOPPED_POLL_MS = 1000;

/** A call that takes this long is a reason to ask whether the runtime answers at all. */
const SLOW_CALL_MS = 3000;

export interface Health {
  state: Connection;
  reason?: Message;
}

export interface Supervisor {
  health(): Health;
  /** Starts the runtime now, even if the user had stopped it. One that does not answer is ended first. */
  start(): Promise<void>;
  /** For the window, which words the result's messages itself. */
  call(operation: string, input: unknown): Promise<unknown>;
  /** The result's messages are in the user's language. */
  invoke: Invoke;
  dispose(): void;
}

interface Listeners {
  wordings(): Wordings;
  onHealth(health: Health): void;
  onChange(topics: Topic[]): void;
}

/** Keeps a runtime running, whoever started it: the socket's end is the sign of its death. */
export function superviseRuntime(machine: Machine, caller: () => Caller, listeners: Listeners): Supervisor {
  let health: Health = { state: 'restarting' };
  let connection: RuntimeConnection | undefined;
  let attempt: Promise<void> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let delay = FIRST_DELAY_MS;
  let disposed = false;
  let isProbing = false;

  function report(next: Health): void {
    if (next.state === health.state && isDeepStrictEqual(next.reason, health.reason)) return;
    health = next;
    listeners.onHealth(next);
  }

  function retryLater(error?: unknown): void {
    if (disposed) return;
    const stopped = wasStoppedOnPurpose(machine);
    const state = error instanceof FrozenRuntime ? 'frozen' : 'restarting';
    report(stopped ? { state: 'stopped' } : { state, reason: error ? reasonOf(error) : undefined });
    timer = setTimeout(() => connect(!wasStoppedOnPurpose(machine)), stopped ? STOPPED_POLL_MS : delay);
    delay = stopped ? FIRST_DELAY_MS : Math.min(delay * 2, LONGEST_DELAY_MS);
  }

  function adopt(found: RuntimeConnection): void {
    const since = machine.now();
    connection = found;
    found.subscribe(listeners.onChange);
    void found.closed.then(() => {
      connection = undefined;
      if (machine.now() - since > HEALTHY_MS) delay = FIRST_DELAY_MS;
      retryLater();
    });
    if (disposed) found.close();
    else report({ state: 'connected' });
  }

  function connect(mayStart: boolean): void {
    if (connection || attempt) return;
    clearTimeout(timer);
    attempt = (mayStart ? ensureRuntime(machine) : connectToRuntime(machine))
      .then((found) => (found ? adopt(found) : retryLater()))
      .catch(retryLater)
      .finally(() => {
        attempt = undefined;
      });
  }

  /** The connection stays open, since a runtime that is only busy will still answer its calls. */
  async function probeWhileFrozen(): Promise<void> {
    const own = connection;
    while (own && connection === own && !disposed) {
      const found = await reachRuntime(machine).catch(() => undefined);
      const isFrozen = found instanceof FrozenRuntime;
      if (!isFrozen) found?.close();
      if (!found || connection !== own) return;
      report(isFrozen ? { state: 'frozen', reason: found.said } : { state: 'connected' });
      if (!isFrozen) return;
      await sleep(STOPPED_POLL_MS);
    }
  }

  async function suspect(): Promise<void> {
    if (isProbing) return;
    isProbing = true;
    await probeWhileFrozen();
    isProbing = false;
  }

  async function start(): Promise<void> {
    if (health.state === 'frozen') {
      await stopRuntime(machine, caller());
      await connection?.closed;
    }
    await attempt;
    connect(true);
  }

  async function call(operation: string, input: unknown): Promise<unknown> {
    if (!connection) await attempt;
    if (!connection) throw new MioError('runtime_unavailable', health.reason ?? say("Mio's runtime is not running."));
    const slow = setTimeout(suspect, SLOW_CALL_MS);
    return connection.call({ operation, input, caller: caller(), unworded: true }).finally(() => clearTimeout(slow));
  }

  connect(true);
  return {
    health: () => health,
    start,
    call,
    invoke: (async (operation, input) => worded(await call(operation, input), listeners.wordings())) as Invoke,
    dispose() {
      disposed = true;
      clearTimeout(timer);
      connection?.close();
    },
  };
}
