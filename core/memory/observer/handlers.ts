import type { Handler, Handlers } from '../../base/operations/handlers.ts';
import { readSettings, updateSettings } from '../../base/settings/settings.ts';
import { runtimeState } from '../../base/socket/control.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { isoTime } from '../../base/system/text.ts';
import { HOST_NAMES, type HostName } from '../../contract/host-names.ts';
import type { ObservedHost, ObserverState } from '../../contract/observer.ts';
import type { PassOptions, PassResult } from './pass.ts';
import { hostWarnings } from './warnings.ts';

async function observerState({ store, machine }: Mio): Promise<ObserverState> {
  const { running, pid } = await runtimeState(machine);
  return { running: running && readSettings(store).observing, pid };
}

function observedHost(store: Store, host: HostName, excluded: boolean): ObservedHost {
  const counts = store.get<{ transcripts: number; turns: number; last: number | null }>(
    `SELECT count(*) AS turns, max(started_at) AS last,
       (SELECT count(*) FROM transcripts WHERE host = @host AND part = '') AS transcripts
     FROM turns WHERE host = @host`,
    { host },
  );
  return {
    host,
    excluded,
    transcripts: counts?.transcripts ?? 0,
    turns: counts?.turns ?? 0,
    lastTurnAt: isoTime(counts?.last ?? null),
    warnings: hostWarnings(store, host),
  };
}

/** The handler of `observer.once`, given where the reading is to be done. */
export function observeOnceWith(
  read: (mio: Mio, options: PassOptions) => Promise<PassResult>,
): Handler<'observer.once'> {
  return async ({ host, rescan }, { mio, caller, signal, progress }) => {
    const env = { ...mio.machine.env, ...caller.env };
    const { later: _, ...result } = await read(mio, {
      hosts: host ? [host] : HOST_NAMES,
      env,
      rescan,
      signal,
      progress,
    });
    await (await import('../write-back/sync.ts')).syncWriteBack(mio);
    return result;
  };
}

export const observerHandlers = {
  'observer.once': observeOnceWith(async (mio, options) => (await import('./pass.ts')).observe(mio, options)),
  'observer.start': async (_, { mio, invoke }) => {
    const before = await observerState(mio);
    updateSettings(mio.store, { observing: true });
    const { pid } = await invoke('runtime.info', {});
    return { running: true, pid, started: !before.running };
  },
  'observer.stop': async (_, { mio }) => {
    const { running, pid } = await observerState(mio);
    updateSettings(mio.store, { observing: false });
    return { running: false, pid, stopped: running };
  },
  'observer.status': async (_, { mio, invoke }) => {
    const state = await observerState(mio);
    const { paused, excludedHosts } = readSettings(mio.store);
    return {
      ...state,
      paused,
      progress: state.running ? (await invoke('observer.progress', {})).progress : null,
      hosts: HOST_NAMES.map((host) => observedHost(mio.store, host, excludedHosts.includes(host))),
    };
  },
} satisfies Handlers;
