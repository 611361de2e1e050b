import { changeChoices, chooseHosts } from '../../base/kept-out/choices.ts';
import type { Handler, Handlers } from '../../base/operations/handlers.ts';
import { refreshProjects } from '../../base/projects/refresh.ts';
import { readSettings } from '../../base/settings/settings.ts';
import { runtimeState } from '../../base/socket/control.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { isoTime } from '../../base/system/text.ts';
import { HOST_NAMES, type HostName, SOURCE_NAMES } from '../../contract/host-names.ts';
import type { Unworded } from '../../contract/message.ts';
import type { ObservedHost, ObserverState } from '../../contract/observer.ts';
import { awaitsChoice, type Settings } from '../../contract/settings.ts';
import type { PassOptions, PassResult } from './pass.ts';
import { hostWarnings } from './warnings.ts';

async function observerState({ store, machine }: Mio): Promise<ObserverState> {
  const { running, pid } = await runtimeState(machine);
  const settings = readSettings(store);
  return { running: running && settings.observing && !awaitsChoice(settings), pid };
}

function observedHost(store: Store, host: HostName, { chosenHosts, excludedHosts }: Settings): Unworded<ObservedHost> {
  const counts = store.get<{ transcripts: number; turns: number; last: number | null }>(
    `SELECT count(*) AS turns, max(started_at) AS last,
       (SELECT count(*) FROM transcripts WHERE host = @host AND part = '') AS transcripts
     FROM turns WHERE host = @host`,
    { host },
  );
  return {
    host,
    chosen: chosenHosts.includes(host),
    excluded: excludedHosts.includes(host),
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
    const hosts = host ? [host] : HOST_NAMES;
    // To ask for a reading is to choose. A rescan only repeats what was chosen, if anything was.
    const repeats = rescan && !host && !awaitsChoice(readSettings(mio.store));
    chooseHosts(mio, repeats ? [] : hosts);
    refreshProjects(mio);
    const { later: _, ...result } = await read(mio, {
      hosts: host ? hosts : SOURCE_NAMES,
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
  'observer.start': async (_, { mio, caller, invoke }) => {
    const before = await observerState(mio);
    // A window's switch resumes what was chosen, and the command asks for every host.
    if (caller.door === 'cli' || awaitsChoice(readSettings(mio.store))) chooseHosts(mio, HOST_NAMES);
    changeChoices(mio, { observing: true });
    const { pid } = await invoke('runtime.info', {});
    return { running: true, pid, started: !before.running };
  },
  'observer.stop': async (_, { mio }) => {
    const { running, pid } = await observerState(mio);
    changeChoices(mio, { observing: false });
    return { running: false, pid, stopped: running };
  },
  'observer.status': async (_, { mio, invoke }) => {
    const state = await observerState(mio);
    const settings = readSettings(mio.store);
    return {
      ...state,
      paused: settings.paused,
      waiting: awaitsChoice(settings),
      progress: state.running ? (await invoke('observer.progress', {})).progress : null,
      hosts: HOST_NAMES.map((host) => observedHost(mio.store, host, settings)),
    };
  },
} satisfies Handlers;
