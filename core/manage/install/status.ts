import { existsSync } from 'node:fs';
import { canLaunch, launcherPath } from '../../agents/adapter/launcher.ts';
import { findExecutable } from '../../agents/hosts/executables.ts';
import { findHomes } from '../../agents/hosts/homes.ts';
import { HOSTS } from '../../agents/hosts/registry.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Env } from '../../base/system/machine.ts';
import { isoTime } from '../../base/system/text.ts';
import { HOST_LABELS, HOST_NAMES, type HostName } from '../../contract/host-names.ts';
import type { HostStatus } from '../../contract/hosts.ts';
import { type Message, say, type Unworded } from '../../contract/message.ts';
import { hostWarnings } from '../../memory/observer/warnings.ts';
import { wakeAbility } from '../../supervision/sessions/ability.ts';
import { type Inspection, inspectHost } from './inspect.ts';
import { installRecord } from './records.ts';
import { lastSeen } from './sightings.ts';

/** One session may have been open since before the install, or may have ended before its trust step. */
const SESSIONS_BEFORE_SUGGESTING = 3;

export function launcherFault({ machine }: Mio): Message | undefined {
  const path = launcherPath(machine);
  if (!existsSync(path)) return say('The launcher {path} is missing.', { path });
  return canLaunch(machine) ? undefined : say('The launcher {path} leads to a Mio that is gone.', { path });
}

type Facts = Pick<Unworded<HostStatus>, 'host' | 'label' | 'installed' | 'problems' | 'approval' | 'seenAt'>;

function judge(facts: Facts, isFound: boolean): Pick<Unworded<HostStatus>, 'state' | 'detail'> {
  const { label, installed, problems, approval, seenAt } = facts;
  if (!isFound) return { state: 'not-found', detail: say('{label} was not found on this machine.', { label }) };
  if (!installed)
    return { state: 'available', detail: problems[0] ?? say('Mio can be installed in {label}.', { label }) };
  if (problems[0]) return { state: 'needs-repair', detail: problems[0] };
  if (approval) return { state: 'needs-approval', detail: approval };
  if (seenAt) return { state: 'working', detail: say('{label} has been seen using Mio.', { label }) };
  return { state: 'configured', detail: say('{label} has not used Mio yet. Start a new session.', { label }) };
}

export function hostStatus(mio: Mio, host: HostName, env: Env, inspection: Inspection): Unworded<HostStatus> {
  const { store } = mio;
  const { configPath, homes, servers, faults, obstacles } = inspection;
  const record = installRecord(store, host);
  // The entry counts too, since the database may have been replaced.
  const installed = record !== undefined || servers.length > 0;
  const executable = findExecutable(mio, host, env)?.executable ?? null;
  const [mcpSeen, hookSeen] = [lastSeen(store, host, 'mcp'), lastSeen(store, host, 'hook')];
  const facts: Facts = {
    host,
    label: HOST_LABELS[host],
    installed,
    problems: installed ? [...obstacles, ...faults, launcherFault(mio) ?? []].flat() : obstacles,
    approval: installed ? inspection.approval : null,
    seenAt: isoTime(Math.max(mcpSeen ?? 0, hookSeen ?? 0) || null),
  };
  const { canWake, lastConfirmedAt, expectation } = wakeAbility(mio, host);
  const writeBack = readSettings(store).writeBackHosts.includes(host);
  const lastTurn = store.get<{ time: number | null }>('SELECT max(started_at) AS time FROM turns WHERE host = ?', host);
  const sessionsSince = (time: number) =>
    store.all(
      'SELECT DISTINCT session_id FROM turns WHERE started_at > ? AND host = ? LIMIT ?',
      time,
      host,
      SESSIONS_BEFORE_SUGGESTING,
    ).length;
  const isHookSilent = record && hookSeen === null && sessionsSince(record.installedAt) === SESSIONS_BEFORE_SUGGESTING;
  return {
    ...facts,
    ...judge(facts, executable !== null || servers.length > 0 || findHomes(mio, host, env).length > 0),
    tried: HOSTS[host].tried,
    executable,
    configPath,
    homes,
    installedAt: isoTime(record?.installedAt ?? null),
    mcpSeenAt: isoTime(mcpSeen),
    hookSeenAt: isoTime(hookSeen),
    lastTurnAt: isoTime(lastTurn?.time ?? null),
    warnings: hostWarnings(store, host).map(({ path, message }) =>
      say('{name}: {detail}', { name: path, detail: message }),
    ),
    wake: { canWake, confirmedAt: lastConfirmedAt, expectation },
    writeBack,
    suggestWriteBack: Boolean(isHookSilent) && !writeBack,
  };
}

export function listHosts(mio: Mio, env: Env): Promise<Unworded<HostStatus>[]> {
  return Promise.all(HOST_NAMES.map(async (host) => hostStatus(mio, host, env, await inspectHost(mio, host, env))));
}
