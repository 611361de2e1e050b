import { changeChoices } from '../../base/kept-out/choices.ts';
import { DEFAULT_SETTINGS, readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { ImportedSetting } from '../../contract/data.ts';
import type { Settings } from '../../contract/settings.ts';
import type { PORTABLE_SETTINGS } from './portable.ts';

type Name = (typeof PORTABLE_SETTINGS)[number];

/** Each entry forbids something, so the two homes' lists add up. */
const ADDED_UP: Name[] = ['excludedHosts', 'silentHosts', 'denyPatterns'];

/** In a home that has turns of its own these would delete them, or silently stop its reading. */
const ONLY_FOR_A_NEW_HOME: Name[] = ['turnRetentionDays', 'paused', 'observing'];

/** These decide what is read, so the user hears what became of them. */
const isReported = (name: Name): name is ImportedSetting['name'] =>
  name === 'historyDays' || ONLY_FOR_A_NEW_HOME.includes(name);

/** Takes another home's setting where this one has not chosen. Call it inside a write. */
export function takeSetting(mio: Mio, name: Name, theirs: Settings, isNewHome: boolean): ImportedSetting | undefined {
  const { store } = mio;
  const ours = readSettings(store);
  if (isReported(name)) {
    const exported = theirs[name];
    if (exported === ours[name] || exported === DEFAULT_SETTINGS[name]) return undefined;
    const taken = ours[name] === DEFAULT_SETTINGS[name] && (isNewHome || !ONLY_FOR_A_NEW_HOME.includes(name));
    if (taken) changeChoices(mio, { [name]: exported });
    return { name, exported, taken };
  }
  if (ADDED_UP.includes(name)) changeChoices(mio, { [name]: [...new Set([ours[name], theirs[name]].flat())] });
  else if (!store.get('SELECT 1 FROM settings WHERE name = ?', name)) changeChoices(mio, { [name]: theirs[name] });
  return undefined;
}
