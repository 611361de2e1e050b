import { globSync } from 'node:fs';
import { clip, oneLine } from '../../../base/system/text.ts';
import type { HostHome } from '../../adapter/home.ts';
import type { WakeCommand } from '../../adapter/reach.ts';

/** cmd.exe takes 8,191 characters, and escaping can double a text. */
const WINDOWS_CHARACTERS = 3500;

function homeOf(homes: HostHome[], threadId: string): string | undefined {
  const holds = ({ data }: HostHome) => globSync(`sessions/*/*/*/*-${threadId}*`, { cwd: data }).length > 0;
  return ((homes.length > 1 && homes.find(holds)) || homes[0])?.config;
}

/** npm's `codex.cmd` ends an argument at a line break, and reads what follows a quote as commands. */
export function asArgument(text: string, platform: NodeJS.Platform): string {
  if (platform !== 'win32') return text;
  const lastLine = text.lastIndexOf('\n');
  const body = clip(oneLine(text.slice(0, lastLine)), WINDOWS_CHARACTERS);
  return `${body} ${text.slice(lastLine + 1)}`.replaceAll('"', "'");
}

/** Codex also accepts a message for a closed thread. */
export const wakeCommand: WakeCommand = ({ sessionId, text, homes, platform }) => ({
  args: ['queue', '--thread', sessionId, '--message', asArgument(text, platform)],
  env: { CODEX_HOME: homeOf(homes, sessionId) },
});
