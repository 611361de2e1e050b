import { once } from 'node:events';
import { globSync } from 'node:fs';
import spawn from 'cross-spawn';
import type { Mio } from '../../../base/store/mio.ts';
import { redact } from '../../../base/system/redact.ts';
import { clip, oneLine } from '../../../base/system/text.ts';
import { messageOf } from '../../../contract/errors.ts';
import { envToRun, findExecutable } from '../executables.ts';
import { findHomes } from '../homes.ts';

const TIMEOUT_MS = 30_000;

/** cmd.exe takes 8,191 characters, and escaping can double a text. */
const WINDOWS_CHARACTERS = 3500;

function homeOf(mio: Mio, threadId: string): string | undefined {
  const homes = findHomes(mio, 'codex');
  const holds = ({ data }: { data: string }) => globSync(`sessions/*/*/*/*-${threadId}*`, { cwd: data }).length > 0;
  return ((homes.length > 1 && homes.find(holds)) || homes[0])?.config;
}

/** npm's `codex.cmd` ends an argument at a line break, and reads what follows a quote as commands. */
export function asArgument(text: string, platform: NodeJS.Platform): string {
  if (platform !== 'win32') return text;
  const lastLine = text.lastIndexOf('\n');
  const body = clip(oneLine(text.slice(0, lastLine)), WINDOWS_CHARACTERS);
  return `${body} ${text.slice(lastLine + 1)}`.replaceAll('"', "'");
}

/** Resolves to why the message could not be queued, if it could not. Codex also accepts it for a closed thread. */
export async function queueMessage(mio: Mio, threadId: string, text: string): Promise<string | undefined> {
  const { env, platform, home } = mio.machine;
  try {
    const found = findExecutable(mio, 'codex');
    if (!found) return 'The "codex" command was not found. Run "mio install codex" in a terminal where it works.';
    const child = spawn(found.executable, ['queue', '--thread', threadId, '--message', asArgument(text, platform)], {
      cwd: home,
      env: { ...envToRun(found, env), CODEX_HOME: homeOf(mio, threadId) },
      stdio: ['ignore', 'ignore', 'pipe'],
      timeout: TIMEOUT_MS,
      windowsHide: true,
    });
    let complaint = '';
    child.stderr?.setEncoding('utf8').on('data', (chunk: string) => {
      complaint = (complaint + chunk).slice(-4000);
    });
    const [code] = await once(child, 'close');
    return code === 0 ? undefined : `"codex queue" failed: ${clip(oneLine(redact(complaint)), 300) || `code ${code}`}`;
  } catch (error) {
    return `"codex queue" could not be run: ${messageOf(error)}`;
  }
}
