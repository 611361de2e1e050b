import { z } from 'zod';
import { complaint } from './field-problems.ts';
import { DOORS, noInput, operation, USER_DOORS } from './operation.ts';

const names = () => z.array(z.string().min(1).max(4096)).max(1000);
const clockTime = () => z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, complaint('Expected a time such as 22:30'));

export const settingsSchema = () =>
  z.strictObject({
    paused: z.boolean().describe('Capture and inject nothing.'),
    observing: z.boolean().describe('Whether the runtime follows transcripts.'),
    chosenHosts: names().describe('Hosts that you have asked Mio to read. Until then it reads nothing.'),
    historyDays: z.number().positive().nullable().describe('How far back to read transcripts; null for all.'),
    excludedHosts: names().describe('Hosts whose transcripts are not read, even if chosen.'),
    excludedProjects: names().describe('Ids of projects whose turns are not stored.'),
    silentHosts: names().describe('Hosts that get no context unasked.'),
    silentProjects: names().describe('Ids of projects that get no context unasked.'),
    unsyncedProjects: names().describe('Ids of projects of which sync neither sends nor takes anything.'),
    writeBackHosts: names().describe("Hosts that get recent turns written into a project's own files."),
    writeBackProjects: z.record(z.string(), z.boolean()).describe('By project id: overrides writeBackHosts.'),
    turnRetentionDays: z.number().positive().nullable().describe('When turns are deleted; null for never.'),
    logRetentionDays: z.number().positive().describe('When finished jobs and their logs are deleted.'),
    commands: z.enum(['host', 'ask', 'off']).describe('Who approves the commands that agents run through Mio.'),
    denyPatterns: names().describe('Regular expressions for commands that agents may never run through Mio.'),
    mutedEvents: names().describe('Event types that raise no desktop notification.'),
    mutedUntil: z.iso.datetime().nullable().describe('No desktop notifications before this time.'),
    quietHours: z.strictObject({ from: clockTime(), to: clockTime() }).nullable().describe('A daily quiet period.'),
    language: z.enum(['system', 'en', 'zh-CN']).describe('Language of the window, tray and notifications.'),
    theme: z.enum(['system', 'light', 'dark']).describe('Colours of the window.'),
    onboarded: z.boolean().describe('Whether the first-run page has been completed. Set alone, it chooses every host.'),
  });

export type Settings = z.output<ReturnType<typeof settingsSchema>>;

export function isRead({ chosenHosts, excludedHosts }: Settings, host: string): boolean {
  return chosenHosts.includes(host) && !excludedHosts.includes(host);
}

/** Whether Mio reads nothing because the user has not said what it may read. */
export function awaitsChoice({ chosenHosts }: Settings): boolean {
  return chosenHosts.length === 0;
}

export const EXCLUSIONS = ['excludedHosts', 'excludedProjects'] as const;
export const NARROWINGS = [...EXCLUSIONS, 'historyDays'] as const;
export type Exclusion = (typeof EXCLUSIONS)[number];
export type Narrowing = (typeof NARROWINGS)[number];

/** A setting that keeps turns out or, with `names`, some of its hosts or projects. */
export interface SettingPart<Name extends Narrowing = Narrowing> {
  setting: Name;
  names?: string[];
}

function newlyListed(before: Settings, after: Settings): SettingPart<Exclusion>[] {
  return EXCLUSIONS.flatMap((setting) => {
    const names = after[setting].filter((name) => !before[setting].includes(name));
    return names.length > 0 ? [{ setting, names }] : [];
  });
}

/** What a change newly keeps out. */
export function narrowings(before: Settings, after: Settings): SettingPart[] {
  const isShorter = (after.historyDays ?? Infinity) < (before.historyDays ?? Infinity);
  return [...newlyListed(before, after), ...(isShorter ? [{ setting: 'historyDays' as const }] : [])];
}

/** The hosts and projects that a change lets back in. */
export function widenings(before: Settings, after: Settings): SettingPart<Exclusion>[] {
  return newlyListed(after, before);
}

/** Stored turns that the settings would not let in today. */
export interface Outside {
  turns: number;
  sessions: number;
  /** Those that were read from the hosts' own memories. */
  notes: number;
  /** `name` is a host's or a project's. A turn can be in several parts. */
  parts: { setting: Narrowing; name: string | null; turns: number; notes: number }[];
}

const partsInput = <Name extends Narrowing>(settings: readonly Name[]) =>
  z.strictObject({
    parts: z
      .array(z.strictObject({ setting: z.enum(settings), names: names().optional() }))
      .max(settings.length)
      .optional()
      .describe('Only these settings and, with names, only these hosts or projects. Default: all.'),
  });

export const settingsOperations = {
  'settings.get': operation<Settings>()({
    summary: 'Show the settings.',
    effect: 'read',
    doors: DOORS,
    input: noInput,
  }),
  'settings.update': operation<Settings>()({
    summary: 'Change settings.',
    effect: 'write',
    doors: USER_DOORS,
    input: () => settingsSchema().partial(),
  }),
  'settings.outside': operation<Outside>()({
    summary: 'Count the stored turns of excluded hosts and projects, and those older than the history to read.',
    effect: 'read',
    doors: USER_DOORS,
    input: () => partsInput(NARROWINGS),
  }),
  'settings.prune': operation<Outside>()({
    summary: 'Delete what settings.outside counts, from the backups too. Your own notes stay.',
    effect: 'write',
    doors: USER_DOORS,
    input: () => partsInput(NARROWINGS),
  }),
  'settings.catchUp': operation<{ opened: string[] }>()({
    summary: 'For hosts and projects that were let back in, allow the time before that to be read.',
    effect: 'write',
    doors: USER_DOORS,
    input: () => partsInput(EXCLUSIONS),
  }),
};
