// What a command that an agent ran was for, and how it ended.

import { type Call, callsIn } from '../../base/shell/typed-calls.ts';
import type { CommandStep } from '../../contract/turns.ts';
import { errorLines, isRefusal } from './error-lines.ts';

const LOOKS =
  /^(?:cat|bat|ls|pwd|echo|printf|grep|rg|find|fd|head|tail|less|wc|which|type|tree|stat|file|nl|ps|sleep|diff|jq|awk|lsof|sed -n|command -v|git (?:status|diff|log|show|blame|grep|branch|rev-parse|ls-files)|gh \w+ (?:view|list|diff|checks))(?: |$)/;

export const onlyLooks = (call: Call): boolean => LOOKS.test(call.join(' '));

/** The same for two runs of one command, from whichever folder. A pipe stays, since it can hide a failure. */
export function commandKey(command: string): string {
  return command
    .slice(0, 2000)
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^(?:cd \S+ ?(?:&&|;) ?)+/, '')
    .replace(/ ?\| ?(head|tail)\b[^|;&]*$/, ' | $1')
    .replace(/ 2>(?:&1|\/dev\/null)/g, '');
}

/** Whether the line can end with 0 though a program in it failed. */
export function hidesExitCode(line: string): boolean {
  return /\||; *\S/.test(line.slice(0, 2000).replace(/"[^"]*"|'[^']*'|^cd \S+;/g, ''));
}

/** For a line that ended with 0. What a command that looks at files prints is their text, and no failure. */
export function hidesFailure(line: string, output: string): boolean {
  if (!hidesExitCode(line)) return false;
  const calls = callsIn(line).filter(([program]) => program !== 'echo');
  if (calls.length === 0 || calls.some(onlyLooks)) return false;
  return errorLines(output).some((error) => error.kind || isRefusal(error));
}

/** Undefined where the transcript does not show how it ended. */
export function hasPassed({ exitCode, verdict, error }: CommandStep): boolean | undefined {
  if (verdict) return verdict === 'passed';
  return exitCode === null ? undefined : exitCode === 0 && !error;
}
