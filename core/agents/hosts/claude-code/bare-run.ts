import type { BareRun } from '../../adapter/bare-run.ts';

// Not --bare, which ignores a subscription's login.
export const bareRun: BareRun = ({ run }, input) =>
  run(['-p', '--safe-mode', '--tools', '', '--strict-mcp-config', '--no-session-persistence'], { input });
