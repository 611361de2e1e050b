import { DOORS, noInput, operation, USER_DOORS } from './operation.ts';

export interface RuntimeState {
  running: boolean;
  pid: number | null;
  /** Set when it lives but does not answer: why, and what to do. */
  problem?: string;
}

export interface DashboardState {
  running: boolean;
  /** Carries the token. */
  url: string | null;
}

const dashboard = (summary: string, effect: 'read' | 'write') =>
  operation<DashboardState>()({ summary, effect, doors: ['cli', 'mcp', 'window'], inRuntime: true, input: noInput });

export const runtimeOperations = {
  'runtime.info': operation<{ pid: number; version: string; home: string; startedAt: string }>()({
    summary: 'Describe the running runtime.',
    effect: 'read',
    doors: DOORS,
    storeAsFound: 'always',
    inRuntime: true,
    input: noInput,
  }),
  'runtime.stop': operation<{ pid: number }>()({
    summary: 'Stop the runtime. Jobs keep running.',
    effect: 'write',
    doors: USER_DOORS,
    storeAsFound: 'always',
    inRuntime: true,
    input: noInput,
  }),
  'dashboard.start': dashboard("Serve Mio's pages to a browser on this machine.", 'write'),
  'dashboard.stop': dashboard('Stop serving the dashboard.', 'write'),
  'dashboard.status': dashboard('Say whether the dashboard is being served, and where.', 'read'),
};
