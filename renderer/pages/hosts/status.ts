import { Circle, CircleAlert, CircleCheck, CircleDashed, CircleDot, ShieldQuestion } from 'lucide-react';
import type { HostState, HostStatus } from '../../../core/contract/hosts.ts';
import { type Query, useQuery } from '../../data/query.ts';
import type { Status } from '../../ui/status.tsx';
import { stateNames } from './words.ts';

const LOOKS: Record<HostState, Omit<Status, 'label'>> = {
  'not-found': { tone: 'plain', icon: CircleDashed },
  available: { tone: 'plain', icon: Circle },
  'needs-approval': { tone: 'warn', icon: ShieldQuestion },
  configured: { tone: 'accent', icon: CircleDot },
  working: { tone: 'good', icon: CircleCheck },
  'needs-repair': { tone: 'bad', icon: CircleAlert },
};

export function hostStatus({ state }: HostStatus): Status {
  return { ...LOOKS[state], label: stateNames[state] };
}

export function useHosts(): Query<{ hosts: HostStatus[] }> {
  return useQuery('hosts.list', {}, ['hosts', 'settings', 'wakes']);
}
