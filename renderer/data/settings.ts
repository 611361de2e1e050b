import { createContext, use } from 'react';
import type { Settings } from '../../core/contract/settings.ts';
import { call } from './bridge.ts';
import { showAnswer } from './query.ts';

export const SettingsContext = createContext<Settings | null>(null);

export function useSettings(): Settings {
  const settings = use(SettingsContext);
  if (!settings) throw new Error('Pages are shown only after the settings have loaded.');
  return settings;
}

export async function changeSettings(changes: Partial<Settings>): Promise<void> {
  showAnswer('settings.get', await call('settings.update', changes));
}

export function toggled<Item>(items: readonly Item[], item: Item, included: boolean): Item[] {
  const others = items.filter((other) => other !== item);
  return included ? [...others, item] : others;
}

export function isMuted({ mutedUntil }: Settings): boolean {
  return mutedUntil !== null && Date.parse(mutedUntil) > Date.now();
}

export function muteForAnHour(): Promise<void> {
  return changeSettings({ mutedUntil: new Date(Date.now() + 3_600_000).toISOString() });
}
