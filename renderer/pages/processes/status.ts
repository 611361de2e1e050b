import {
  AlarmClock,
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CirclePause,
  CirclePlay,
  CircleStop,
  CircleX,
  Eye,
  ShieldCheck,
  ShieldQuestion,
  ShieldX,
  TimerOff,
} from 'lucide-react';
import type { CommandDecision, CommandRequest } from '../../../core/contract/approvals.ts';
import type { Job } from '../../../core/contract/jobs.ts';
import type { Watch } from '../../../core/contract/watches.ts';
import type { Status } from '../../ui/status.tsx';
import { decisionNames, stateNames, t } from './words.ts';

type Look = Omit<Status, 'label'>;

const BUSY: Look = { tone: 'accent', icon: CirclePlay };
const GOOD: Look = { tone: 'good', icon: CircleCheck };
const BAD: Look = { tone: 'bad', icon: CircleX };
const TROUBLED: Look = { tone: 'warn', icon: CircleAlert };
const OVER: Look = { tone: 'plain', icon: CircleStop };

const LOOKS: Record<keyof typeof stateNames, Look> = {
  running: BUSY,
  starting: { tone: 'accent', icon: CircleDashed },
  unhealthy: TROUBLED,
  troubled: TROUBLED,
  active: BUSY,
  watching: { tone: 'accent', icon: Eye },
  exited: GOOD,
  succeeded: GOOD,
  finished: GOOD,
  complete: GOOD,
  healthy: GOOD,
  failed: BAD,
  blocked: TROUBLED,
  degraded: TROUBLED,
  blind: TROUBLED,
  exhausted: TROUBLED,
  overdue: { tone: 'warn', icon: AlarmClock },
  undecided: { tone: 'warn', icon: CircleHelp },
  'timed-out': { tone: 'warn', icon: TimerOff },
  lost: { tone: 'warn', icon: CircleHelp },
  paused: { tone: 'plain', icon: CirclePause },
  unknown: { tone: 'plain', icon: Circle },
  stopped: OVER,
  closed: OVER,
  expired: OVER,
  cancelled: OVER,
};

const DECISION_LOOKS: Record<CommandDecision, Look> = {
  pending: { tone: 'warn', icon: ShieldQuestion },
  allowed: { tone: 'plain', icon: ShieldCheck },
  approved: { tone: 'good', icon: ShieldCheck },
  rejected: { tone: 'bad', icon: ShieldX },
  refused: { tone: 'bad', icon: ShieldX },
  expired: { tone: 'plain', icon: ShieldX },
};

export function statusOf(state: keyof typeof stateNames): Status {
  return { ...LOOKS[state], label: stateNames[state] };
}

export function jobStatus({ status, exitCode, signal, question, health }: Job): Status {
  if (question !== null) return { tone: 'warn', icon: CircleHelp, label: t.needsInput };
  if (status === 'running' && (health === 'starting' || health === 'unhealthy')) return statusOf(health);
  if (status !== 'exited' || exitCode === 0) return statusOf(status);
  return { ...BAD, label: signal ?? t.exitCode(exitCode ?? '?') };
}

export function hasVerdict({ taskState }: Watch): boolean {
  return taskState === 'succeeded' || taskState === 'failed' || taskState === 'cancelled';
}

export const isLooking = ({ finishedAt }: Watch): boolean => finishedAt === null;

/** Of a watch's three states, the one that matters most now. */
export function watchStatus(watch: Watch): Status {
  if (hasVerdict(watch)) return statusOf(watch.taskState);
  if (watch.lifecycle !== 'active') return statusOf(watch.lifecycle);
  if (!isLooking(watch)) return statusOf(watch.kind === 'deadline' ? 'overdue' : 'undecided');
  if (watch.taskState === 'blocked') return statusOf('blocked');
  return statusOf(watch.health === 'healthy' ? 'watching' : watch.health);
}

export function requestStatus({ decision }: Pick<CommandRequest, 'decision'>): Status {
  return { ...DECISION_LOOKS[decision], label: decisionNames[decision] };
}
