import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { launcherFolder, launcherPath, refreshLauncher } from '../../agents/adapter/launcher.ts';
import { changeChoices, chooseHosts } from '../../base/kept-out/choices.ts';
import type { Call } from '../../base/operations/handlers.ts';
import { readSettings } from '../../base/settings/settings.ts';
import { stopRuntime } from '../../base/socket/control.ts';
import { privateFolder, readTextIfPresent } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';
import { VERSION } from '../../base/system/version.ts';
import { autostartPath } from '../../base/system/xdg.ts';
import { MioError, reasonOf } from '../../contract/errors.ts';
import { HOST_LABELS, HOST_NAMES, type HostName } from '../../contract/host-names.ts';
import type { HostChange, HostInstall, HostSweep, Overview } from '../../contract/hosts.ts';
import { type Message, say, sentences, type Unworded } from '../../contract/message.ts';
import type { Output } from '../../contract/operations.ts';
import { awaitsChoice } from '../../contract/settings.ts';
import { syncWriteBack } from '../../memory/write-back/sync.ts';
import { disableService, enabledService } from '../service/service.ts';
import { commandLinkPath, ownsCommandLink } from './command-link.ts';
import { type InstallChoices, installHost, tenseOf, uninstallHost } from './install.ts';
import { recordedHosts } from './records.ts';
import { usesAnotherHome } from './sites.ts';
import { listHosts } from './status.ts';

async function observerState({ invoke }: Call): Promise<HostInstall['observer']> {
  const { running, pid } = await invoke('observer.status', {});
  return { running, pid, started: false };
}

export async function init({ mio, caller }: Call): Promise<Output<'hosts.init'>> {
  const { machine } = mio;
  // Scripts written for mio-agent-runtime look for this file. Mio's own state is in the database.
  const configPath = join(privateFolder(machine), 'config.json');
  const created = !existsSync(configPath);
  if (created) writeFileSync(configPath, `${JSON.stringify({ version: 1, agents: {} }, null, 2)}\n`, { mode: 0o600 });
  refreshLauncher(machine);
  const found = (await listHosts(mio, caller.env)).filter(({ state }) => state !== 'not-found');
  return { home: machine.mioHome, configPath, created, found: found.map(({ host }) => host) };
}

export async function overview(call: Call): Promise<Unworded<Overview>> {
  const { mio, caller } = call;
  const { machine, store } = mio;
  const hosts = await listHosts(mio, caller.env);
  const agents: Overview['agents'] = {};
  for (const { host, installed, installedAt, configPath, state } of hosts) {
    if (installed) agents[host] = { installedAt, configPath, state };
  }
  const observer = await observerState(call);
  const count = (rows: string) => store.get<{ count: number }>(`SELECT count(*) AS count FROM ${rows}`)?.count ?? 0;
  return {
    version: VERSION,
    home: machine.mioHome,
    serverScript: launcherPath(machine),
    serverScriptExists: existsSync(launcherPath(machine)),
    agents,
    codexInstalled: 'codex' in agents,
    opencodeInstalled: 'opencode' in agents,
    workbuddyInstalled: 'workbuddy' in agents,
    observerRunning: observer.running,
    observerPid: observer.running ? observer.pid : null,
    observerWaiting: awaitsChoice(readSettings(store)),
    paused: readSettings(store).paused,
    counts: { projects: count('projects WHERE merged_into IS NULL'), notes: count('notes'), turns: count('turns') },
    hosts,
  };
}

/** Reads the host from here on, unless the user has switched observing off: an install is no answer to that. */
async function startReading(
  call: Call,
  host: HostName,
): Promise<Pick<Unworded<HostInstall>, 'observer' | 'turnsRead'>> {
  const { mio, caller, invoke } = call;
  const { observing, onboarded } = readSettings(mio.store);
  const before = await observerState(call);
  // The first-run page asks what to read, and chooses once it is finished.
  if (caller.door === 'cli' || onboarded) chooseHosts(mio, [host]);
  // The window shows the runtime's own progress instead of waiting.
  const history = observing && caller.door === 'cli' ? await invoke('observer.once', { host }) : undefined;
  // Wakes need the runtime too.
  await invoke('runtime.info', {});
  const after = await observerState(call);
  return { turnsRead: history?.turns, observer: { ...after, started: after.running && !before.running } };
}

function withMoreSteps<Change extends Unworded<HostChange>>(change: Change, steps: Message[]): Change {
  return { ...change, message: sentences(change.message, ...steps), nextSteps: [...change.nextSteps, ...steps] };
}

export async function install(call: Call, choices: InstallChoices): Promise<Unworded<HostInstall>> {
  const { mio, caller } = call;
  const installed = await installHost(mio, caller.env, choices);
  const off = say('Observing is off, so its transcripts are not read. "mio observe --start" switches it on.');
  const change = withMoreSteps(installed, readSettings(mio.store).observing ? [] : [off]);
  if (choices.dryRun) return { ...change, observer: await observerState(call) };
  try {
    return withMoreSteps({ ...change, ...(await startReading(call, choices.host)) }, await syncWriteBack(mio));
  } catch (error) {
    // The host's files are written by now, and the result must say so.
    const step = say('Observation did not start ({reason}). Run "mio doctor".', { reason: reasonOf(error) });
    return withMoreSteps({ ...change, observer: { running: false, started: false, pid: null } }, [step]);
  }
}

async function installedHosts({ mio, caller }: Call): Promise<HostName[]> {
  const hosts = await listHosts(mio, caller.env);
  return hosts.filter(({ installed, state }) => installed && state !== 'not-found').map(({ host }) => host);
}

export async function repair(call: Call, choices: InstallChoices): Promise<Unworded<HostInstall>> {
  const { host } = choices;
  if (!(await installedHosts(call)).includes(host)) {
    throw new MioError(
      'not_found',
      say('Mio is not installed in {host}. Run "mio install {name}".', { host: HOST_LABELS[host], name: host }),
    );
  }
  const change = await installHost(call.mio, call.caller.env, choices);
  const unchanged = sentences(say('Nothing was changed in {host}.', { host: HOST_LABELS[host] }), ...change.nextSteps);
  return { ...change, message: change.changed ? change.message : unchanged, observer: await observerState(call) };
}

export async function uninstall({ mio, caller }: Call, choices: InstallChoices): Promise<Unworded<HostChange>> {
  const change = await uninstallHost(mio, caller.env, choices);
  const { chosenHosts, excludedHosts } = readSettings(mio.store);
  const isStillRead = change.changed && chosenHosts.includes(choices.host) && !excludedHosts.includes(choices.host);
  const stillRead = say(
    'Mio still learns from its transcripts, until you switch that off on the Hosts page or in excludedHosts.',
  );
  return withMoreSteps(change, [
    ...(isStillRead ? [stillRead] : []),
    ...(choices.dryRun ? [] : await syncWriteBack(mio)),
  ]);
}

async function sweep(hosts: HostName[], change: (host: HostName) => Promise<Unworded<HostChange>>) {
  const result: Omit<Unworded<HostSweep>, 'message'> = { changed: false, hosts: [], failures: [] };
  for (const host of hosts) {
    try {
      result.hosts.push(await change(host));
    } catch (error) {
      result.failures.push({ host, message: reasonOf(error) });
    }
  }
  return { ...result, changed: result.hosts.some(({ changed }) => changed) };
}

const labels = (changes: { host: HostName }[]) => changes.map(({ host }) => HOST_LABELS[host]);

/** Only a repair takes over what may be another MIO_HOME's: an entry that this one has no record of, or that leads there. */
export async function rewire(call: Call, isRepair = false): Promise<Unworded<HostSweep>> {
  const { mio, caller } = call;
  refreshLauncher(mio.machine);
  const recorded = recordedHosts(mio.store);
  const hosts: HostName[] = [];
  for (const host of await installedHosts(call)) {
    if (isRepair || (recorded.includes(host) && !(await usesAnotherHome(mio, host, caller.env)))) hosts.push(host);
  }
  const result = await sweep(hosts, (host) => installHost(mio, caller.env, { host, isUnasked: !isRepair }));
  const changed = result.hosts.filter((change) => change.changed);
  const told = [
    changed.length > 0 ? say('Updated {hosts|, }.', { hosts: labels(changed) }) : say('No host needed a change.'),
    ...result.failures.map(({ message }) => message),
  ];
  return { ...result, message: sentences(...told) };
}

/** What Mio puts on a machine besides the user's data and the hosts' entries. */
function programFiles(machine: Machine, hasJobs: boolean): string[] {
  const autostart = autostartPath(machine);
  return [
    ...(ownsCommandLink(machine) ? [commandLinkPath(machine)] : []),
    ...(readTextIfPresent(autostart)?.includes(basename(machine.mioHome)) ? [autostart] : []),
    launcherFolder(machine),
    // Running jobs' keepers may be using these.
    ...['cache', 'drafts', ...(hasJobs ? [] : ['keeper', 'node', 'app'])].map((name) => join(machine.mioHome, name)),
  ];
}

/** Windows deletes no file that is open, such as the running app's profile or the Node that runs this command. */
function removeIfFree(path: string): boolean {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
    return true;
  } catch {
    return false;
  }
}

export async function uninstallAll(call: Call, dryRun: boolean): Promise<Unworded<Output<'hosts.uninstallAll'>>> {
  const { mio, caller } = call;
  const { machine, store } = mio;
  const installed = new Set([...recordedHosts(store), ...(await installedHosts(call))]);
  const result = await sweep(
    HOST_NAMES.filter((host) => installed.has(host)),
    (host) =>
      uninstallHost(mio, caller.env, {
        host,
        dryRun,
        alongWith: dryRun ? HOST_NAMES.slice(0, HOST_NAMES.indexOf(host)) : [],
      }),
  );
  const isComplete = result.failures.length === 0;
  const withCallersEnv = { ...machine, env: { ...machine.env, ...caller.env } };
  const { jobs } = await call.invoke('jobs.list', { all: true, running: true });
  if (!dryRun) changeChoices(mio, { chosenHosts: [], writeBackHosts: [], writeBackProjects: {} });
  const blocksLeft = dryRun ? [] : await syncWriteBack(mio);
  let kept: string[] = [];
  // Before the runtime is stopped, which the service would start again.
  const service = dryRun ? enabledService(withCallersEnv) : await disableService(withCallersEnv);
  // A host that still names the launcher keeps it.
  if (isComplete && !dryRun) {
    // The window's calls run in the runtime, and its Quit stops that.
    if (caller.door === 'cli') await stopRuntime(machine, caller);
    kept = programFiles({ ...machine, env: caller.env }, jobs.length > 0).filter((path) => !removeIfFree(path));
  }
  const told = [
    result.hosts.length > 0
      ? say('Mio {tense} removed from {hosts|, }.', { tense: tenseOf(dryRun), hosts: labels(result.hosts) })
      : isComplete && say('Mio is not installed in any host.'),
    ...result.failures.map(({ message }) => message),
    dryRun ? say('It would read no more transcripts.') : say('It reads no more transcripts.'),
    Boolean(service) &&
      (dryRun
        ? say('It would no longer start at login through {service}.', { service })
        : say('It no longer starts at login through {service}.', { service })),
    ...blocksLeft,
    jobs.length > 0 &&
      say('Mio leaves {count|# job|# jobs} running: "mio stop all --all" ends them.', { count: jobs.length }),
    kept.length > 0 && say('Still in use, and safe to delete later: {kept|, }.', { kept }),
    say('Your data stays in {home}. Delete that folder to erase it.', { home: machine.mioHome }),
  ];
  return { ...result, message: sentences(...told), dataPath: machine.mioHome };
}
