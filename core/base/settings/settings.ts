import type { Settings } from '../../contract/settings.ts';
import type { Store } from '../store/store.ts';

export const DEFAULT_SETTINGS: Readonly<Settings> = {
  paused: false,
  observing: true,
  chosenHosts: [],
  historyDays: null,
  excludedHosts: [],
  excludedProjects: [],
  silentHosts: [],
  silentProjects: [],
  unsyncedProjects: [],
  writeBackHosts: [],
  writeBackProjects: {},
  turnRetentionDays: null,
  logRetentionDays: 14,
  commands: 'host',
  denyPatterns: [],
  mutedEvents: [],
  mutedUntil: null,
  quietHours: null,
  language: 'system',
  theme: 'system',
  onboarded: false,
};

export function readSettings(store: Store): Settings {
  const rows = store.all<{ name: string; value: string }>('SELECT name, value FROM settings');
  return { ...DEFAULT_SETTINGS, ...Object.fromEntries(rows.map(({ name, value }) => [name, JSON.parse(value)])) };
}

export function updateSettings(store: Store, changes: Partial<Settings>): Settings {
  return store.write('settings', () => {
    for (const [name, value] of Object.entries(changes)) {
      if (value !== undefined) store.run('INSERT OR REPLACE INTO settings VALUES (?, ?)', name, JSON.stringify(value));
    }
    return readSettings(store);
  });
}
