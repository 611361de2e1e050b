import { randomUUID } from 'node:crypto';
import type { BareRun } from '../../adapter/bare-run.ts';

const DENY_ALL = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n';

// It has no flag for hooks, nor for not saving the session.
export const bareRun: BareRun = async ({ run, write }, input) => {
  write('deny.toml', DENY_ALL);
  write('.gemini/settings.json', JSON.stringify({ hooksConfig: { enabled: false } }));
  const id = randomUUID();
  const bare = ['-e', 'none', '--allowed-mcp-server-names', 'none'];
  const env = { GEMINI_CLI_TRUST_WORKSPACE: 'true' };
  try {
    return await run([...bare, '--policy', 'deny.toml', '--session-id', id], { input, env });
  } finally {
    await run([...bare, '--delete-session', id], { env }).catch(() => {});
  }
};
