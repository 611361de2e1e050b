import { existsSync } from 'node:fs';
import { HOSTS } from '../../agents/hosts/registry.ts';
import type { Call } from '../../base/operations/handlers.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { oneLine } from '../../base/system/text.ts';
import type { Continuation } from '../../contract/continuation.ts';
import { MioError } from '../../contract/errors.ts';
import { HOST_LABELS, type HostName, hostLabel, toHostName } from '../../contract/host-names.ts';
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
function resumption({ mio, caller }: Call, { session_id: id, cwd }: PastSession, host: HostName): Way | string {
  const terminal = terminalOf(host);
  if (!terminal) return `${HOST_LABELS[host]} has no command that opens a session`;
  if (!PLAIN_ID.test(id)) return 'its id is not one that a host would give';
  if (!cwd) return 'its transcript names no folder';
  if (!existsSync(cwd)) return `its folder ${cwd} is gone`;
  const transcripts = transcriptsOf(mio.store, host, id);
  if (transcripts?.length === 0) return 'its transcript is gone';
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
    const instead = `Run "mio handoff ${id} --to ${host}", then open the project in it.`;
    throw new MioError('unsupported', `${HOST_LABELS[host]} cannot be started from a terminal. ${instead}`);
  }
  const begin = hearsHandoffs(mio, host) ? () => [] : terminal.begin;
  if (!begin) {
    throw new MioError(
      'unsupported',
      `${HOST_LABELS[host]} takes a handoff only through Mio's hook. Run "mio install ${host}", or "mio resume".`,
    );
  }
  const cwd = folderLeft(mio, session);
  if (!cwd) throw new MioError('not_found', `No folder of session ${id}'s project is on this machine.`);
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
  const resumed = own && host === own ? resumption(call, session, own) : `Mio cannot start ${hostLabel(session.host)}`;
  if (!host || (typeof resumed === 'string' && !input.in)) {
    const instead = `"--in ${own && terminalOf(own) ? own : 'HOST'}" hands it to a new session.`;
    throw new MioError('unsupported', `Session ${sessionId} cannot be resumed: ${resumed}. ${instead}`);
  }
  const way = typeof resumed === 'string' ? await handover(call, session, host, input.dryRun) : resumed;
  const live = findSession(mio.store, sessionId);
  return {
    sessionId,
    host,
    ...way,
    line: shellLine(mio.machine.platform, way),
    isOpen: live !== undefined && isOpen(mio, live),
  };
}
