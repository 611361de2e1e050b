import {
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CirclePlay,
  CircleSlash,
  CircleX,
  Hand,
  Moon,
} from 'lucide-react';
import type { Outcome, Verification } from '../../../core/contract/turns.ts';
import type { SessionState } from '../../../core/contract/wakes.ts';
import type { Status } from '../../ui/status.tsx';
import { liveStates, turnStates } from './words.ts';

const LOOKS: Record<Outcome | Verification | SessionState, Omit<Status, 'label'>> = {
  success: { tone: 'plain', icon: Circle },
  failure: { tone: 'bad', icon: CircleAlert },
  aborted: { tone: 'plain', icon: CircleSlash },
  unfinished: { tone: 'plain', icon: CircleDashed },
  passed: { tone: 'good', icon: CircleCheck },
  failed: { tone: 'bad', icon: CircleX },
  stale: { tone: 'warn', icon: CircleAlert },
  unchecked: { tone: 'plain', icon: Circle },
  working: { tone: 'accent', icon: CirclePlay },
  idle: { tone: 'plain', icon: Moon },
  waiting: { tone: 'warn', icon: Hand },
  gone: { tone: 'plain', icon: Circle },
};

export function turnStatus(state: Outcome | Verification): Status {
  return { ...LOOKS[state], label: turnStates[state] };
}

/** An answer alone proves nothing, so a turn that ended well is shown by what its checks said. */
export function resultStatus({ outcome, verification }: { outcome: Outcome; verification: Verification }): Status {
  return turnStatus(outcome === 'success' ? verification : outcome);
}

export function liveStatus(state: SessionState): Status {
  return { ...LOOKS[state], label: liveStates[state] };
}
