import { randomUUID } from 'node:crypto';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { claudeSession, jsonLines } from '../../memory/observer/samples.ts';

export const SHOP = 'git@example.com:acme/shop.git';

/** Files get their times from a coarser clock than the program's. */
export async function tick() {
  const now = Date.now();
  await expect.poll(Date.now, { interval: 5 }).toBeGreaterThan(now + 20);
}

export function setOrigin(box, folder, url) {
  box.git(folder, 'config', 'remote.origin.url', url);
  return folder;
}

export function moved(box, folder, name) {
  renameSync(folder, join(box.home, name));
  return join(box.home, name);
}

/** One turn of Claude Code's, in a session of its own. */
export function work(box, cwd, prompt, time = Date.now()) {
  const session = claudeSession(box, { cwd, time });
  session.write(session.turn(prompt));
}

export function codexWork(box, cwd, prompt, repository_url, time = Date.now()) {
  const [id, turn_id, timestamp] = [randomUUID(), randomUUID(), new Date(time).toISOString()];
  const event = (payload) => ({ timestamp, type: 'event_msg', payload });
  box.write(
    `.codex/sessions/2026/01/01/rollout-2026-01-01T10-00-00-${id}.jsonl`,
    jsonLines([
      { timestamp, type: 'session_meta', payload: { id, cwd, source: 'cli', git: { repository_url } } },
      event({ type: 'task_started', turn_id }),
      event({ type: 'user_message', message: prompt }),
      event({ type: 'agent_message', message: 'Done.' }),
      event({ type: 'task_complete', turn_id, last_agent_message: 'Done.' }),
    ]),
  );
}
