import {
  AlarmClock,
  Bell,
  CircleAlert,
  CircleCheck,
  CircleStop,
  CircleX,
  Hand,
  ScanSearch,
  ShieldQuestion,
  SquareTerminal,
} from 'lucide-react';
import type { EventType, MioEvent } from '../../../core/contract/events.ts';
import { wordFor } from '../../language/language.ts';
import type { Status } from '../../ui/status.tsx';
import { requestStatus } from '../processes/status.ts';
import { eventNames } from './words.ts';

const LOOKS: Partial<Record<EventType, Omit<Status, 'label'>>> = {
  match: { tone: 'accent', icon: ScanSearch },
  output: { tone: 'plain', icon: SquareTerminal },
  succeeded: { tone: 'good', icon: CircleCheck },
  failed: { tone: 'bad', icon: CircleX },
  cancelled: { tone: 'plain', icon: CircleStop },
  expired: { tone: 'plain', icon: CircleStop },
  deadline: { tone: 'warn', icon: AlarmClock },
  reminder: { tone: 'accent', icon: Bell },
  approval: { tone: 'warn', icon: ShieldQuestion },
  'agent-waiting': { tone: 'warn', icon: Hand },
  'agent-finished': { tone: 'good', icon: CircleCheck },
};

export function eventStatus({ type, data }: MioEvent): Status {
  if (data.decision) return requestStatus({ decision: data.decision });
  const exit = data.status === 'stopped' ? 'cancelled' : data.exitCode === 0 ? 'succeeded' : 'failed';
  const look = LOOKS[type === 'exit' ? exit : type] ?? { tone: 'warn', icon: CircleAlert };
  return { ...look, label: wordFor(eventNames, type) };
}
