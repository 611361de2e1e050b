import { clip, oneLine } from '../core/base/system/text.ts';
import { HOUR_MS } from '../core/base/system/time.ts';
import type { CommandRequest } from '../core/contract/approvals.ts';
import type { Connection, Route } from '../core/contract/bridge.ts';
import type { Episode } from '../core/contract/events.ts';
import type { Job } from '../core/contract/jobs.ts';
import { routeTo } from '../core/contract/routes.ts';
import { awaitsChoice, type Settings } from '../core/contract/settings.ts';
import type { Stack } from '../core/contract/stacks.ts';
import type { WatchSummary } from '../core/contract/watches.ts';
import type { TrayState } from './icon-files.ts';
import type { Words } from './words.ts';

const MAX_JOBS = 10;
const MAX_STOPPED_STACKS = 3;
const MAX_EPISODES = 5;

/** What the runtime last said. */
export interface Snapshot {
  settings: Settings;
  jobs: Job[];
  stacks: Stack[];
  watches: WatchSummary;
  episodes: Episode[];
  approvals: CommandRequest[];
  /** How many proposed rules wait for review. */
  proposals: number;
}

export type TrayAction =
  | { type: 'open'; route?: Route }
  | { type: 'job'; operation: 'jobs.stop' | 'jobs.restart'; id: string }
  | { type: 'stack'; operation: 'stacks.up' | 'stacks.down'; id: string }
  | { type: 'settings'; changes: Partial<Settings> }
  | { type: 'mute'; forMs: number }
  | { type: 'launch-at-login'; enabled: boolean }
  | { type: 'start-runtime' }
  | { type: 'quit' };

export interface TrayItem {
  label: string;
  action?: TrayAction;
  checked?: boolean;
  items?: TrayItem[];
}

export interface TrayView {
  state: TrayState;
  status: string;
  /** Drawn with separators between them. */
  sections: TrayItem[][];
}

interface TrayFacts {
  connection: Connection;
  snapshot: Snapshot | undefined;
  launchAtLogin: boolean;
  words: Words;
  now: number;
}

const isPaused = ({ paused, observing }: Settings) => paused || !observing;
const short = (text: string) => clip(oneLine(text), 44);

function clockTime({ words, now }: TrayFacts, iso: string): string {
  const time = new Date(iso);
  const day = time.toDateString() === new Date(now).toDateString() ? {} : ({ month: 'short', day: 'numeric' } as const);
  return time.toLocaleString(words.locale, { ...day, hour: 'numeric', minute: '2-digit' });
}

function statusLine(facts: TrayFacts, { jobs, watches, settings }: Snapshot): string {
  const { words } = facts;
  const deadline = watches.nearestDeadline;
  const parts = [
    isPaused(settings) ? words.paused : awaitsChoice(settings) && words.waiting,
    jobs.length > 0 && words.jobs(jobs.length),
    watches.active > 0 && words.watches(watches.active),
    watches.openEpisodes > 0 && words.episodes(watches.openEpisodes),
    watches.degraded > 0 && words.degraded(watches.degraded),
    deadline && (deadline.overdue ? words.overdue : words.deadline(clockTime(facts, deadline.at))),
  ];
  return parts.filter(Boolean).join(' · ') || words.idle;
}

function stateOf({ jobs, watches, approvals, settings }: Snapshot): TrayState {
  if (watches.needsAttention + watches.degraded + approvals.length > 0) return 'attention';
  if (isPaused(settings)) return 'paused';
  return jobs.length + watches.active > 0 ? 'working' : 'idle';
}

function capped(words: Words, items: TrayItem[], limit: number, total: number, route: Route): TrayItem[] {
  const more: TrayItem = { label: words.more(total - limit), action: { type: 'open', route } };
  return total > limit ? [...items.slice(0, limit), more] : items;
}

function stackItem(words: Words, { id, name, status, jobs }: Stack): TrayItem {
  const start: TrayItem = { label: words.start, action: { type: 'stack', operation: 'stacks.up', id } };
  const stop: TrayItem = { label: words.stop, action: { type: 'stack', operation: 'stacks.down', id } };
  const isWhole = jobs.every((job) => job.status === 'running' || job.exitCode === 0);
  const isRunning = jobs.some((job) => job.status === 'running');
  return {
    label: `${short(name)} · ${words.stack[status]}`,
    items: [
      { label: words.showStack, action: { type: 'open', route: { page: 'processes', id } } },
      ...(isRunning && isWhole ? [] : [start]),
      ...(isRunning ? [stop] : []),
    ],
  };
}

/** Those that run, and then the latest few that do not. */
function shownStacks(stacks: Stack[]): Stack[] {
  const stopped = stacks.filter(({ status }) => status === 'stopped');
  return [...stacks.filter((stack) => !stopped.includes(stack)), ...stopped.slice(0, MAX_STOPPED_STACKS)];
}

function workSections({ words }: TrayFacts, snapshot: Snapshot): TrayItem[][] {
  const { approvals, episodes, jobs, stacks, watches, proposals } = snapshot;
  const open = (route: Route): TrayAction => ({ type: 'open', route });
  const requests = approvals.map(({ id, command }) => ({
    label: words.approve(short(command)),
    action: open({ page: 'processes', id }),
  }));
  const problems = episodes.map((episode) => ({
    label: `${short(episode.sourceName)} ${words.events[episode.kind === 'outcome-unknown' ? 'exit' : episode.kind]}`,
    action: open(routeTo(episode)),
  }));
  const alone = jobs.filter(({ stackId }) => !stacks.some(({ id }) => id === stackId));
  const running = alone.map(
    ({ id, name }): TrayItem => ({
      label: short(name),
      items: [
        { label: words.showLog, action: open({ page: 'processes', id }) },
        { label: words.restart, action: { type: 'job', operation: 'jobs.restart', id } },
        { label: words.stop, action: { type: 'job', operation: 'jobs.stop', id } },
      ],
    }),
  );
  return [
    capped(words, [...requests, ...problems], MAX_EPISODES, requests.length + watches.openEpisodes, {
      page: 'overview',
    }),
    proposals > 0 ? [{ label: words.proposals(proposals), action: open({ page: 'memory' }) }] : [],
    shownStacks(stacks).map((stack) => stackItem(words, stack)),
    capped(words, running, MAX_JOBS, alone.length, { page: 'processes' }),
  ];
}

function switches(facts: TrayFacts, { settings }: Snapshot): TrayItem[] {
  const { words, now } = facts;
  const { mutedUntil } = settings;
  const pause = isPaused(settings) ? { paused: false, observing: true } : { paused: true };
  return [
    { label: words.pause, checked: isPaused(settings), action: { type: 'settings', changes: pause } },
    mutedUntil && Date.parse(mutedUntil) > now
      ? {
          label: words.unmute(clockTime(facts, mutedUntil)),
          action: { type: 'settings', changes: { mutedUntil: null } },
        }
      : { label: words.mute, action: { type: 'mute', forMs: HOUR_MS } },
  ];
}

/** The icon, the tooltip and the menu all follow from one state. */
export function trayView(facts: TrayFacts): TrayView {
  const { connection, snapshot, launchAtLogin, words } = facts;
  const login: TrayItem = {
    label: words.launchAtLogin,
    checked: launchAtLogin,
    action: { type: 'launch-at-login', enabled: !launchAtLogin },
  };
  const foot: TrayItem[] = [
    { label: words.open, action: { type: 'open' } },
    { label: words.quit, action: { type: 'quit' } },
  ];
  if (connection === 'connected' && snapshot) {
    const status = statusLine(facts, snapshot);
    const sections = [
      [{ label: status }],
      ...workSections(facts, snapshot),
      [...switches(facts, snapshot), login],
      foot,
    ];
    return { state: stateOf(snapshot), status, sections: sections.filter((section) => section.length > 0) };
  }
  if (connection === 'frozen') {
    const restart: TrayItem = { label: words.restartRuntime, action: { type: 'start-runtime' } };
    return { state: 'attention', status: words.frozen, sections: [[{ label: words.frozen }, restart], [login], foot] };
  }
  if (connection === 'stopped') {
    const start: TrayItem = { label: words.startRuntime, action: { type: 'start-runtime' } };
    return { state: 'paused', status: words.stopped, sections: [[{ label: words.stopped }, start], [login], foot] };
  }
  const status = snapshot ? words.restarting : words.starting;
  return { state: snapshot ? 'attention' : 'paused', status, sections: [[{ label: status }], [login], foot] };
}
