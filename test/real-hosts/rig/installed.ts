// A real host with Mio installed and approved, as its user would have it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { PATIENCE, realHost } from './rig.ts';

/** No install approves the tools that run commands; this is the user doing so. */
export const APPROVAL = {
  'claude-code': ['--allowedTools', 'mcp__mio'],
  gemini: ['--approval-mode', 'yolo'],
  qwen: ['--approval-mode', 'yolo'],
};

export const until = (read) => expect.poll(read, PATIENCE);

export async function installed(build, box, changes) {
  const agent = await realHost(build, box, changes);
  await agent.install();
  if (build === 'codex') approveInCodex(agent.box);
  return agent;
}

function approveInCodex(box) {
  const config = readFileSync(join(box.home, '.codex/config.toml'), 'utf8');
  box.write('.codex/config.toml', config.replace('[mcp_servers.mio]', '$&\ndefault_tools_approval_mode = "approve"'));
}
