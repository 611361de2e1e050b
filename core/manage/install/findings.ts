import type { Launch } from '../../agents/adapter/launcher.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { plural } from '../../base/system/text.ts';
import { VERSION } from '../../base/system/version.ts';
import type { Finding, HostStatus } from '../../contract/hosts.ts';
import { hookLogPath, hooksThatGaveUp } from './gave-up.ts';
import { shakeHands } from './handshake.ts';
import type { Inspection } from './inspect.ts';

export type Verdict = Pick<Finding, 'level' | 'detail' | 'fix' | 'action'>;

const LEFT_ALONE = 'Mio leaves such settings alone, so a repair does not change this.';

export const fine = (detail: string): Verdict => ({ level: 'ok', detail, fix: null, action: null });

export function fault(
  level: 'warning' | 'error',
  detail: string,
  fix: string,
  action: Finding['action'] = null,
): Verdict {
  return { level, detail, fix, action };
}

async function handshake({ machine }: Mio, server: Launch, repair: string): Promise<Verdict> {
  const result = await shakeHands(machine, server);
  if ('problem' in result) return fault('error', `${server.command} fails. ${result.problem}`, repair, 'repair');
  if (result.version === VERSION) return fine(`The MCP server answers with ${plural(result.tools, 'tool')}.`);
  const detail = `The host runs Mio ${result.version}, and this is ${VERSION}.`;
  return fault('warning', detail, 'Upgrade or remove the older copy. Hosts run the newest that has been started.');
}

function hookVerdict({ host, hookSeenAt, suggestWriteBack, writeBack }: HostStatus): Verdict {
  if (hookSeenAt) return fine('Its hook has been seen to run.');
  if (!suggestWriteBack) return fine(`Its hook has not been seen to run yet.${writeBack ? ' Write-back is on.' : ''}`);
  return fault(
    'warning',
    'It has been used since the install, but its hook has never run, so it gets no context unasked.',
    `Run "mio install ${host} --write-back" to give it recent turns through each project's rules file.`,
    'write-back',
  );
}

function gaveUpVerdict({ machine }: Mio, { host }: HostStatus): Verdict | undefined {
  const all = hooksThatGaveUp(machine, host);
  const last = all.at(-1);
  if (!last) return undefined;
  return fault(
    'warning',
    `Its hook gave up ${plural(all.length, 'time')} in the last day, and may have left out context. At ${last.time}, ${last.reason}`,
    `If it keeps happening, raise MIO_HOOK_TIMEOUT_MS. Each time is in ${hookLogPath(machine)}.`,
  );
}

function wakeVerdict({ host, wake }: HostStatus): Verdict {
  if (!wake.canWake) return fine(wake.expectation);
  const proof = wake.confirmedAt ? `Last confirmed at ${wake.confirmedAt}.` : `"mio wake test ${host}" tries it.`;
  return fine(`${wake.expectation} ${proof}`);
}

export async function hostFindings(mio: Mio, status: HostStatus, inspection: Inspection): Promise<Finding[]> {
  const { host, label, installed, state, approval, warnings } = status;
  const findings: Finding[] = [];
  const add = (topic: string, verdict: Verdict) =>
    findings.push({ id: `${host}:${topic}`, host, title: label, ...verdict });
  const gaveUp = gaveUpVerdict(mio, status);
  if (gaveUp) add('gave-up', gaveUp);
  if (state === 'not-found') return findings;
  const repair = `Run "mio install ${host}".`;
  for (const obstacle of inspection.obstacles) {
    add('obstacle', fault(installed ? 'error' : 'warning', obstacle, LEFT_ALONE));
  }
  for (const warning of warnings) {
    add('transcripts', fault('warning', warning, 'Upgrade Mio, then run "mio observe --rescan".'));
  }
  const { excludedHosts, chosenHosts } = readSettings(mio.store);
  if (excludedHosts.includes(host)) add('excluded', fine('Its transcripts are not read, as you chose.'));
  else if (!chosenHosts.includes(host)) add('excluded', fine('Its transcripts are not read until you ask for it.'));
  if (!installed) {
    add('install', { ...fine('Found, and Mio is not installed in it.'), fix: repair, action: 'install' });
    return findings;
  }
  for (const caution of inspection.cautions) add('caution', fault('warning', caution, LEFT_ALONE));
  for (const problem of inspection.faults) add('config', fault('error', problem, repair, 'repair'));
  for (const server of new Map(inspection.servers.map((launch) => [JSON.stringify(launch), launch])).values()) {
    add('handshake', await handshake(mio, server, repair));
  }
  if (approval) add('approval', fault('warning', 'It is waiting for your approval.', approval));
  if (!approval || status.suggestWriteBack) add('hook', hookVerdict(status));
  add('wake', wakeVerdict(status));
  return findings;
}
