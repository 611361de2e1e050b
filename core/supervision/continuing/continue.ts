import { existsSync } from 'node:fs';
import { HOSTS } from '../../agents/hosts/registry.ts';
import type { Call } from '../../base/operations/handlers.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { oneLine } from '../../base/system/text.ts';
import type { Continuation } from '../../contract/continuation.ts';
import { MioError } from '../../contract/errors.ts';
import { HOST_LABELS, type HostName, hostLabel, toHostName } from '../../contract/host-names.ts';
import { isMessage, type Message, say } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import { wrap } from '../../memory/recall/wrap.ts';
import { putHandoffFirst } from '../handoffs/handoffs.ts';
import { findSession, isOpen } from '../sessions/sessions.ts';
import { shellLine } from './shell-line.ts';
import { folderLeft, type PastSession, pastSession, transcriptsOf, variablesToReach } from './whereabouts.ts';

type Way = Pick<Continuation, 'how' | 'command' | 'cwd' | 'env' | 'handoffId'>;

/** An id comes from a transcript or an import, and one that begins with a dash would be read as an option. */
const PLAIN_ID = /^\w[\w.:-]*$/;

function terminalOf(host: HostName) {
  const { terminal, command } = HOSTS[host];
  const program = terminal?.program ?? command;
  return terminal && program ? { ...terminal, program } : undefined;
}

/** How to reopen a session in its host, or why that cannot be done. */
function resumption({ mio, caller }: Call, { session_id: id, cwd }: PastSession, host: HostName): Way | Message {
  const terminal = terminalOf(host);
  if (!terminal) return say('{host} has no command that opens a session', { host: HOST_LABELS[host] });
  if (!PLAIN_ID.test(id)) return say('its id is not one that a host would give');
  if (!cwd) return say('its transcript names no folder');
  if (!existsSync(cwd)) return say('its folder {cwd} is gone', { cwd });
  const transcripts = transcriptsOf(mio.store, host, id);
  if (transcripts?.length === 0) return say('its transcript is gone');
  const env = variablesToReach(mio, host, transcripts ?? [], caller.env);
  return { how: 'resume', command: [terminal.program, ...terminal.resume(id)], cwd, env, handoffId: null };
}

function hearsHandoffs({ store }: Mio, host: HostName): boolean {
  return !readSettings(store).paused && store.get('SELECT 1 FROM host_installs WHERE host = ?', host) !== undefined;
}

/** For a host that Mio's hook does not reach. It is one line, since a `.cmd` on Windows takes no more. */
function asPrompt(handoff: string, platform: NodeJS.Platform): string {
  // A host would attach the file that an @ names.
  const record = oneLine(wrap([handoff])).replace(/(?<!\w)@/g, '＠');
  const prompt = `Say in a few lines where this work stands, and wait for me. ${record}`;
  return platform === 'win32' ? prompt.replaceAll('"', "'") : prompt;
}

async function handover({ mio, invoke }: Call, session: PastSession, host: HostName, dryRun: boolean): Promise<Way> {
  const { session_id: id } = session;
  const terminal = terminalOf(host);
  if (!terminal) {
    const instead = say('Run "mio handoff {id} --to {host}", then open the project in it.', { id, host });
    throw new MioError(
      'unsupported',
      say('{host} cannot be started from a terminal. {instead}', { host: HOST_LABELS[host], instead }),
    );
  }
  const begin = hearsHandoffs(mio, host) ? () => [] : terminal.begin;
  if (!begin) {
    throw new MioError(
      'unsupported',
      say('{host} takes a handoff only through Mio\'s hook. Run "mio install {name}", or "mio resume".', {
        host: HOST_LABELS[host],
        name: host,
      }),
    );
  }
  const cwd = folderLeft(mio, session);
  if (!cwd) throw new MioError('not_found', say("No folder of session {id}'s project is on this machine.", { id }));
  const handoff = await invoke('handoffs.create', { session: id, to: host, dryRun });
  if (!dryRun) putHandoffFirst(mio, handoff.id);
  const words = begin(asPrompt(handoff.text, mio.machine.platform));
  return { how: 'handoff', command: [terminal.program, ...words], cwd, env: {}, handoffId: dryRun ? null : handoff.id };
}

export async function continueSession(input: ParsedInput<'sessions.continue'>, call: Call): Promise<Continuation> {
  const { mio } = call;
  const session = pastSession(mio.store, input.session);
  const { session_id: sessionId } = session;
  const own = toHostName(session.host);
  const host = input.in ?? own;
  const resumed =
    own && host === own
      ? resumption(call, session, own)
      : say('Mio cannot start {host}', { host: hostLabel(session.host) });
  if (!host || (isMessage(resumed) && !input.in)) {
    const obstacle = isMessage(resumed) ? resumed : undefined;
    const instead = say('"--in {what}" hands it to a new session.', { what: own && terminalOf(own) ? own : 'HOST' });
    throw new MioError(
      'unsupported',
      say('Session {sessionId} cannot be resumed: {obstacle}. {instead}', { sessionId, obstacle, instead }),
    );
  }
  const way = isMessage(resumed) ? await handover(call, session, host, input.dryRun) : resumed;
  const live = findSession(mio.store, sessionId);
  return {
    sessionId,
    host,
    ...way,
    line: shellLine(mio.machine.platform, way),
    isOpen: live !== undefined && isOpen(mio, live),
  };
}
