import type { Relation } from '../projects/kin.ts';
import { readSettings } from '../settings/settings.ts';
import type { Mio } from '../store/mio.ts';
import { DAY_MS } from '../system/time.ts';
import { coveringProjects, type ExcludedTime, excludedTimes, type Pause, pausesOf } from './exclusions.ts';

/** What the user keeps out, at one moment. */
export interface Limits {
  excludedHosts: readonly string[];
  excludedProjects: readonly string[];
  /** How far back turns are kept. */
  days: number;
  /** Turns that began earlier are left out. */
  oldest: number;
  pauses: Pause[];
  times: ExcludedTime[];
}

export function readLimits({ store, machine }: Mio): Limits {
  const { excludedHosts, excludedProjects, historyDays, turnRetentionDays } = readSettings(store);
  const days = Math.min(historyDays ?? Number.POSITIVE_INFINITY, turnRetentionDays ?? Number.POSITIVE_INFINITY);
  const oldest = machine.now() - days * DAY_MS;
  return { excludedHosts, excludedProjects, days, oldest, pauses: pausesOf(store), times: excludedTimes(store) };
}

export function wasPaused({ pauses }: Pick<Limits, 'pauses'>, from: number, to: number): boolean {
  return pauses.some(({ began, ended }) => began <= to && from < (ended ?? Number.POSITIVE_INFINITY));
}

/** Up to when a host's work in a place is kept out: for ever while either is excluded. */
export type ExcludedUntil = (host: string, relation: Relation) => number;

/** Remembers its answers, which take a look at the disk. */
export function exclusionGate(mio: Mio, limits: Limits): ExcludedUntil {
  const untils = (kind: ExcludedTime['kind'], excluded: readonly string[]) =>
    new Map([
      ...limits.times.filter((time) => time.kind === kind).map(({ subject, until }) => [subject, until] as const),
      ...excluded.map((subject) => [subject, Number.POSITIVE_INFINITY] as const),
    ]);
  const hosts = untils('host', limits.excludedHosts);
  const projects = untils('project', limits.excludedProjects);
  const answers = new Map<string, number>();
  return (host, relation) => {
    const key = `${relation.projectId}\0${relation.folder}\0${relation.origin}`;
    const until =
      answers.get(key) ??
      Math.max(...coveringProjects(mio, [...projects.keys()], relation).map((id) => projects.get(id) ?? 0));
    answers.set(key, until);
    return Math.max(until, hosts.get(host) ?? Number.NEGATIVE_INFINITY);
  };
}

interface ForeignTurn {
  host: string;
  project_id: string | null;
  cwd: string | null;
  started_at: number;
  ended_at: number | null;
}

/** For turns that come from another store. It goes by the choices of the moment when it is made. */
export function keepsOut(mio: Mio, limits = readLimits(mio)): (turn: ForeignTurn) => boolean {
  const excludedUntil = exclusionGate(mio, limits);
  return ({ host, project_id, cwd, started_at, ended_at }) =>
    started_at < limits.oldest ||
    wasPaused(limits, started_at, ended_at ?? started_at) ||
    started_at <= excludedUntil(host, { projectId: project_id, folder: cwd });
}
