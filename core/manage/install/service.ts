import { existsSync, type FSWatcher, realpathSync, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { refreshLauncher } from '../../agents/adapter/launcher.ts';
import type { StartService } from '../../base/operations/service.ts';
import type { Mio } from '../../base/store/mio.ts';
import { HOST_LABELS, type HostName } from '../../contract/host-names.ts';
import { type Message, say, verbatim, word } from '../../contract/message.ts';
import { recordEvent } from '../../supervision/events/record-event.ts';
import { installRecord, recordedHosts, writtenFiles } from './records.ts';

/** Claude Code rewrites its file many times a minute, and a file in mid-write can look broken. */
const SETTLE_MS = 1000;

/** The first thing wrong in a home that Mio was installed into and that still exists. */
async function currentFault(mio: Mio, host: HostName): Promise<Message | null> {
  const { inspectHost } = await import('./inspect.ts');
  const files = writtenFiles(mio.store, host).filter(({ home }) => existsSync(home));
  const { faults, obstacles } = await inspectHost(mio, host, mio.machine.env);
  return [...faults, ...obstacles].find((fault) => files.some(({ path }) => word(fault).startsWith(path))) ?? null;
}

/** Mio only reports. Writing the entry back could start a war with whatever took it out. */
function report(mio: Mio, host: HostName, fault: Message | null): void {
  const { store } = mio;
  store.write('hosts', () => {
    const { changes } = store.run('UPDATE host_installs SET reported = ? WHERE host = ?', fault && word(fault), host);
    if (!fault || changes === 0) return;
    recordEvent(mio, {
      type: 'warning',
      source: 'host',
      sourceId: host,
      sourceName: HOST_LABELS[host],
      text: say('{host} needs repair. {fault}', { host: HOST_LABELS[host], fault }),
      projectId: null,
      data: { host, fix: verbatim(`mio install ${host}`) },
    });
  });
}

/** Keeps the launcher current, and notices when something takes Mio out of a host's files. */
export const startHostWatch: StartService = ({ mio, changes }) => {
  const { store, log } = mio;
  const watchers = new Map<string, FSWatcher>();
  const timers = new Map<HostName, NodeJS.Timeout>();
  const suspected = new Map<HostName, string>();
  let hostsByFile = new Map<string, HostName>();
  let disposed = false;

  async function check(host: HostName): Promise<void> {
    timers.delete(host);
    const fault = await currentFault(mio, host);
    const record = disposed ? undefined : installRecord(store, host);
    const earlier = suspected.get(host);
    suspected.delete(host);
    if (!record || Boolean(fault) === Boolean(record.reported)) return;
    if (!fault || word(fault) === earlier) return report(mio, host, fault);
    suspected.set(host, word(fault));
    schedule(host);
  }

  function schedule(host: HostName): void {
    if (timers.has(host)) return;
    const run = () => check(host).catch((error) => log.error(`Checking ${host}'s files failed`, error));
    timers.set(host, setTimeout(run, SETTLE_MS));
  }

  /** The folder is watched, since an atomic write replaces the file. */
  function watchFolder(folder: string): void {
    const forget = () => {
      watchers.get(folder)?.close();
      watchers.delete(folder);
    };
    const watcher = watch(folder, (_, name) => {
      // An event under the folder's own name means that it is gone, and the watch with it.
      const isGone = name === basename(folder);
      if (isGone) forget();
      for (const [file, host] of hostsByFile) {
        if (dirname(file) === folder && (isGone || name === null || name === basename(file))) schedule(host);
      }
    });
    watchers.set(folder, watcher.on('error', forget));
  }

  function follow(): void {
    const known = hostsByFile;
    hostsByFile = new Map(
      recordedHosts(store).flatMap((host) =>
        writtenFiles(store, host)
          .flatMap(({ path }) => [path, existsSync(path) ? realpathSync(path) : path])
          .map((file) => [file, host] as const),
      ),
    );
    const folders = new Set([...hostsByFile.keys()].map((file) => dirname(file)));
    for (const [folder, watcher] of watchers) {
      if (!folders.has(folder) && watchers.delete(folder)) watcher.close();
    }
    for (const [file, host] of hostsByFile) if (!known.has(file)) schedule(host);
    for (const folder of folders) if (!watchers.has(folder) && existsSync(folder)) watchFolder(folder);
  }

  for (const step of [() => refreshLauncher(mio.machine), follow]) {
    try {
      step();
    } catch (error) {
      log.error('Looking after the hosts failed', error);
    }
  }
  const unsubscribe = changes.subscribe((topics) => topics.includes('hosts') && follow());

  return {
    dispose() {
      disposed = true;
      unsubscribe();
      for (const timer of timers.values()) clearTimeout(timer);
      for (const watcher of watchers.values()) watcher.close();
    },
  };
};
