import { matchLines } from '../../base/matching/matcher.ts';
import type { Call } from '../../base/operations/handlers.ts';
import { redact } from '../../base/redaction/redact.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { READ_PURPOSE } from '../../contract/approvals.ts';
import type { Caller } from '../../contract/caller.ts';
import { MioError } from '../../contract/errors.ts';
import { type Message, say, sentences } from '../../contract/message.ts';
import { INPUT_PURPOSE } from '../../contract/terminals.ts';
import { isConfined } from '../processes/confinement.ts';
import { type CommandToRun, recordRequest } from './audit.ts';

/** An agent can reach the dashboard, and some hosts give their shell a terminal, so neither proves a person. */
export function isPerson({ door, terminal, host }: Caller): boolean {
  return door === 'window' || (door === 'cli' && terminal === true && host === undefined);
}

/** Each program that a shell would call, on a line of its own, without its quotes or its folder. */
async function callsIn(command: string): Promise<string[]> {
  const { readShell } = await import('../../base/shell/shell.ts');
  return readShell(command)
    .commands.flatMap(({ wrappers, program, args }) => [...wrappers, [program, ...args]])
    .map((words) => words.join(' ').replace(/\s/g, ' '));
}

/** Why the settings forbid agents this command, if they do. Also for rechecking a command that runs again unasked. */
export async function commandRefusal({ store, machine }: Mio, command: string): Promise<Message | undefined> {
  const { commands, denyPatterns } = readSettings(store);
  if (commands === 'off') return say('The user has turned off running commands through Mio (the "commands" setting).');
  if (denyPatterns.length === 0) return undefined;
  // Each line and call is also tried alone, so that an anchored pattern sees every command of a script.
  const lines = [command, ...(await callsIn(command))].join('\n');
  for (const pattern of denyPatterns) {
    for (const whole of [true, false]) {
      const { count, timedOut } = await matchLines(machine, pattern, whole ? command : lines, { whole });
      if (timedOut) return say('The deny pattern /{pattern}/ took too long on this command.', { pattern });
      if (count > 0) return say("The command matches the user's deny pattern /{pattern}/.", { pattern });
    }
  }
  return undefined;
}

const UNSHOWABLE = say(
  'The user could not be shown the whole command: a part that looks like a secret holds shell syntax. Pass the secret in a file or a variable.',
);

/** Whether redaction would keep from the user a part of the command that can do something. */
function hidesSyntax({ command, shown = command }: CommandToRun): boolean {
  const syntax = (text: string) => text.replace(/[^(`;&|<>\n]/g, '');
  return syntax(redact(shown)) !== syntax(command);
}

/** The CLI spawns its jobs itself, but Mio runs checks and types into jobs, where a sandbox around the agent's shell does not reach. */
function leavesSandbox({ mio, caller }: Call, { purpose }: CommandToRun): boolean {
  const isMiosDoing = purpose === 'check' || purpose === 'goal' || purpose.startsWith(INPUT_PURPOSE);
  return isMiosDoing && isConfined(caller, mio.machine);
}

/** Returns once the command may run, which can take the user's approval. Throws `denied` otherwise. Always audited. */
export async function authorizeCommand(call: Call, toRun: CommandToRun): Promise<void> {
  if (isPerson(call.caller)) return void recordRequest(call, toRun, 'allowed', say('Started by the user.'));
  const isEscape = leavesSandbox(call, toRun);
  const asks = isEscape || readSettings(call.mio.store).commands === 'ask';
  const refusal = (await commandRefusal(call.mio, toRun.command)) ?? (asks && hidesSyntax(toRun) && UNSHOWABLE);
  if (refusal) {
    recordRequest(call, toRun, 'refused', refusal);
    throw new MioError('denied', refusal);
  }
  if (!asks) return void recordRequest(call, toRun, 'allowed', null);
  const { decision, reason } = await call.invoke('approvals.request', toRun, 'unworded');
  if (decision === 'approved') return;
  const why = reason ?? say('The user has not yet approved this command. Send it again to keep waiting.');
  throw new MioError(
    'denied',
    isEscape ? say('It would run outside the sandbox that it was typed in. {why}', { why }) : why,
  );
}

/** Returns once the user has let the caller watch this file. `why` says why that is asked. Always audited. */
export async function authorizeRead(call: Call, file: string, why: Message): Promise<void> {
  const cwd = call.caller.cwd ?? call.mio.machine.home;
  const { decision, reason } = await call.invoke(
    'approvals.request',
    { command: file, cwd, purpose: READ_PURPOSE },
    'unworded',
  );
  if (decision === 'approved') return;
  const other = say('A job or check that reads it, such as "tail -F", goes through the rules for commands instead.');
  const answer = reason ?? say('The user has not yet approved this. Send it again to keep waiting.');
  throw new MioError('denied', sentences(why, answer, decision === 'refused' && other));
}
