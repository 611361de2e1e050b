import { z } from 'zod';
import { DOORS, noInput, operation, USER_DOORS } from './operation.ts';

const names = () => z.array(z.string().min(1).max(4096)).max(1000);
const clockTime = () => z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'Expected a time such as 22:30');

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
    onboarded: z.boolean().describe('Whether the first-run page has been completed.'),
  });

export type Settings = z.output<ReturnType<typeof settingsSchema>>;

export function isRead({ chosenHosts, excludedHosts }: Settings, host: string): boolean {
  return chosenHosts.includes(host) && !excludedHosts.includes(host);
}

/** Whether Mio reads nothing because the user has not said what it may read. */
export function awaitsChoice({ chosenHosts }: Settings): boolean {
  return chosenHosts.length === 0;
}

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
};
