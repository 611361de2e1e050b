import type { Settings } from '../../contract/settings.ts';
import { readSettings, updateSettings } from '../settings/settings.ts';
import type { Mio } from '../store/mio.ts';
import { syncKeptOut } from './copy.ts';
import { addExcludedTime, type ExcludedTime, excludedTimes, mergedId } from './exclusions.ts';

const EXCLUDING = { host: 'excludedHosts', project: 'excludedProjects' } as const;

/** Runs a change of what is kept out, with the copy made first the database's and then the change's. */
export function changeKeptOut<Result>(mio: Mio, change: () => Result): Result {
  return mio.store.write('settings', () => {
    syncKeptOut(mio);
    const result = change();
    syncKeptOut(mio);
    return result;
  });
}

/** Changes settings. For a host or project that this lets back in, the time until now stays unread. */
export function changeChoices(mio: Mio, changes: Partial<Settings>): Settings {
  const { store, machine } = mio;
  return changeKeptOut(mio, () => {
    const before = readSettings(store);
    const after = updateSettings(store, changes);
    for (const kind of ['host', 'project'] as const) {
      const list = EXCLUDING[kind];
      for (const subject of before[list].filter((name) => !after[list].includes(name)))
        addExcludedTime(store, { kind, subject, until: machine.now() });
    }
    return after;
  });
}

/** Records that the user has asked for these hosts to be read. An excluded one stays excluded. */
export function chooseHosts(mio: Mio, hosts: readonly string[]): void {
  syncKeptOut(mio);
  const chosen = () => readSettings(mio.store).chosenHosts;
  if (hosts.every((host) => chosen().includes(host))) return;
  changeKeptOut(mio, () => updateSettings(mio.store, { chosenHosts: [...new Set([...chosen(), ...hosts])] }));
}

/** Lets the excluded time of these hosts or projects be read, or that of all. Answers whose it was. */
export function openExcludedTime(mio: Mio, kind: ExcludedTime['kind'], subjects?: readonly string[]): string[] {
  const { store } = mio;
  return changeKeptOut(mio, () => {
    const opened = excludedTimes(store).filter(
      (time) => time.kind === kind && (subjects?.includes(mergedId(store, time.subject)) ?? true),
    );
    for (const { subject } of opened) store.run('DELETE FROM exclusions WHERE kind = ? AND subject = ?', kind, subject);
    return opened.map(({ subject }) => subject);
  });
}
