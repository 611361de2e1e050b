import type { Launch } from '../../agents/adapter/launcher.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { VERSION } from '../../base/system/version.ts';
import type { Finding, HostStatus } from '../../contract/hosts.ts';
import { type Message, say, sentences, type Unworded, verbatim } from '../../contract/message.ts';
import { hasLostWaiter, openSessions } from '../../supervision/sessions/sessions.ts';
import { hookLogPath, hooksThatGaveUp } from './gave-up.ts';
import { shakeHands } from './handshake.ts';
import type { Inspection } from './inspect.ts';

export type Verdict = Pick<Unworded<Finding>, 'level' | 'detail' | 'fix' | 'action'>;

const LEFT_ALONE = say('Mio leaves such settings alone, so a repair does not change this.');

export const fine = (detail: Message): Verdict => ({ level: 'ok', detail, fix: null, action: null });

export function fault(
  level: 'warning' | 'error',
  detail: Message,
  fix: Message,
  action: Finding['action'] = null,
): Verdict {
  return { level, detail, fix, action };
}

async function handshake({ machine }: Mio, server: Launch, repair: Message): Promise<Verdict> {
  const result = await shakeHands(machine, server);
  if ('problem' in result)
    return fault(
      'error',
      say('{command} fails. {problem}', { command: server.command, problem: result.problem }),
      repair,
      'repair',
    );
  if (result.version === VERSION)
    return fine(say('The MCP server answers with {tools|# tool|# tools}.', { tools: result.tools }));
  const detail = say('The host runs Mio {version}, and this is {current}.', {
    version: result.version,
    current: VERSION,
  });
  return fault('warning', detail, say('Upgrade or remove the older copy. Hosts run the newest that has been started.'));
}

function hookVerdict({ host, hookSeenAt, suggestWriteBack, writeBack }: Unworded<HostStatus>): Verdict {
  if (hookSeenAt) return fine(say('Its hook has been seen to run.'));
  if (!suggestWriteBack)
    return fine(sentences(say('Its hook has not been seen to run yet.'), writeBack && say('Write-back is on.')));
  return fault(
    'warning',
    say('It has been used since the install, but its hook has never run, so it gets no context unasked.'),
    say('Run "mio install {host} --write-back" to give it recent turns through each project\'s rules file.', { host }),
    'write-back',
  );
}

function gaveUpVerdict({ machine }: Mio, { host }: Unworded<HostStatus>): Verdict | undefined {
  const all = hooksThatGaveUp(machine, host);
  const last = all.at(-1);
  if (!last) return undefined;
  return fault(
    'warning',
    say('Its hook gave up {count|# time|# times} in the last day, and may have left out context. At {time}, {reason}', {
      count: all.length,
      time: last.time,
      reason: last.reason,
    }),
    say('If it keeps happening, raise MIO_HOOK_TIMEOUT_MS. Each time is in {path}.', { path: hookLogPath(machine) }),
  );
}

function wakeVerdict({ host, wake }: Unworded<HostStatus>): Verdict {
  if (!wake.canWake) return fine(wake.expectation);
  const proof = wake.confirmedAt
    ? say('Last confirmed at {confirmedAt}.', { confirmedAt: wake.confirmedAt })
    : say('"mio wake test {host}" tries it.', { host });
  return fine(sentences(wake.expectation, proof));
}

function lostWaiterVerdicts(mio: Mio, host: string): Verdict[] {
  return openSessions(mio, { host })
    .filter((session) => hasLostWaiter(mio.store, session))
    .map(({ session_id: id }) =>
      fault(
        'warning',
        say('Session {id} cannot be woken now: the hook that waited for it has ended.', { id }),
        say('Send it a prompt. It then hears its news, and can be woken again.'),
      ),
    );
}

export async function hostFindings(
  mio: Mio,
  status: Unworded<HostStatus>,
  inspection: Inspection,
): Promise<Unworded<Finding>[]> {
  const { host, label, installed, state, approval, warnings } = status;
  const findings: Unworded<Finding>[] = [];
  const add = (topic: string, verdict: Verdict) =>
    findings.push({ id: `${host}:${topic}`, host, title: verbatim(label), ...verdict });
  const gaveUp = gaveUpVerdict(mio, status);
  if (gaveUp) add('gave-up', gaveUp);
  for (const verdict of lostWaiterVerdicts(mio, host)) add('waiter', verdict);
  if (state === 'not-found') return findings;
  const repair = say('Run "mio install {host}".', { host });
  for (const obstacle of inspection.obstacles) {
    add('obstacle', fault(installed ? 'error' : 'warning', obstacle, LEFT_ALONE));
  }
  for (const warning of warnings) {
    add('transcripts', fault('warning', warning, say('Upgrade Mio, then run "mio observe --rescan".')));
  }
  const { excludedHosts, chosenHosts } = readSettings(mio.store);
  if (excludedHosts.includes(host)) add('excluded', fine(say('Its transcripts are not read, as you chose.')));
  else if (!chosenHosts.includes(host))
    add('excluded', fine(say('Its transcripts are not read until you ask for it.')));
  if (!installed) {
    add('install', { ...fine(say('Found, and Mio is not installed in it.')), fix: repair, action: 'install' });
    return findings;
  }
  for (const caution of inspection.cautions) add('caution', fault('warning', caution, LEFT_ALONE));
  for (const problem of inspection.faults) add('config', fault('error', problem, repair, 'repair'));
  for (const server of new Map(inspection.servers.map((launch) => [JSON.stringify(launch), launch])).values()) {
    add('handshake', await handshake(mio, server, repair));
  }
  if (approval) add('approval', fault('warning', say('It is waiting for your approval.'), approval));
  if (!approval || status.suggestWriteBack) add('hook', hookVerdict(status));
  add('wake', wakeVerdict(status));
  return findings;
}
