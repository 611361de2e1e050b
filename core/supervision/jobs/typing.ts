import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Call, Handlers } from '../../base/operations/handlers.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { INPUT_PURPOSE } from '../../contract/terminals.ts';
import { authorizeCommand, isPerson } from '../approvals/authorize.ts';
import { type JobFiles, jobFiles, type Spec } from './files.ts';
import type { ProcessControl } from './launch/control.ts';
import { askKeeper } from './launch/keeper-link.ts';
import { findJobRow, type JobRow } from './rows.ts';

const ASKS_FOR_SECRET = /pass(?:word|phrase|code)|secret|token|api.key|\b(?:pin|otp)\b|密码/i;

/** Programs take an Enter that comes with the text for part of a paste. */
const BEFORE_ENTER_MS = 50;

/** Returns once the caller may type this into the job. */
export async function authorizeTyping(call: Call, row: JobRow, text: string): Promise<void> {
  if (row.status !== 'running' || row.restart_at !== null)
    throw new MioError('conflict', say('{name} is not running.', { name: row.name }));
  if (!existsSync(jobFiles(call.mio.machine, row.id).input)) {
    throw new MioError(
      'unsupported',
      say('{name} takes no input from Mio. Run it with a terminal (tty) instead.', { name: row.name }),
    );
  }
  // An agent could fake a prompt in order to hide a command, so only its single words pass for secrets.
  const isSecret = ASKS_FOR_SECRET.test(row.question ?? '') && (isPerson(call.caller) || !/\s/.test(text));
  // The deny patterns know only the newline, and a terminal takes a carriage return for one.
  const command = text.replace(/\r\n?/g, '\n');
  await authorizeCommand(call, {
    command,
    shown: isSecret ? '[redacted]' : command,
    cwd: row.cwd,
    purpose: `${INPUT_PURPOSE} to ${row.name}`.slice(0, 100),
  });
}

export async function pressKeys(control: ProcessControl, spec: Spec, text: string, withEnter: boolean): Promise<void> {
  if (!spec.tty) return control.type(spec, withEnter ? `${text}\n` : text);
  await control.type(spec, text);
  if (!withEnter) return;
  await sleep(BEFORE_ENTER_MS);
  // The text alone may have ended the program.
  await control.type(spec, '\r').catch(() => {});
}

/** The screen is not redacted and the keys are not audited, so both are for people alone. */
function terminalOf(call: Call, reference: string): JobFiles {
  if (!isPerson(call.caller)) {
    throw new MioError(
      'denied',
      say('Only a person at a terminal can join a job. Use "mio logs" and "mio send" instead.'),
    );
  }
  const { id, name, tty } = findJobRow(call, reference);
  if (tty) return jobFiles(call.mio.machine, id);
  throw new MioError(
    'unsupported',
    say('{name} has no terminal. Use "mio logs -f" and "mio send", or run it with --tty.', { name }),
  );
}

export const terminalHandlers = {
  async 'terminals.view'({ id, ...view }, call) {
    const answer = await askKeeper(terminalOf(call, id), { view }, call.signal);
    return answer?.screen ?? { data: '', isWhole: false, next: 0, live: false };
  },

  async 'terminals.control'({ id, ...request }, call) {
    await askKeeper(terminalOf(call, id), request);
    return {};
  },
} satisfies Handlers;
