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

type ListName = { [Name in keyof Settings]: Settings[Name] extends string[] ? Name : never }[keyof Settings];

let lastListChange = Promise.resolve();

/** A list is written whole, so each change waits for the one before and builds on what that left. */
export function setListed(list: ListName, item: string, listed: boolean): Promise<void> {
  const change = async () => changeSettings({ [list]: toggled((await call('settings.get', {}))[list], item, listed) });
  lastListChange = lastListChange.then(change, change);
  return lastListChange;
}

export function isMuted({ mutedUntil }: Settings): boolean {
  return mutedUntil !== null && Date.parse(mutedUntil) > Date.now();
}

export function muteForAnHour(): Promise<void> {
  return changeSettings({ mutedUntil: new Date(Date.now() + 3_600_000).toISOString() });
}
