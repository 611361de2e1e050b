import { refreshLauncher } from '../../agents/adapter/launcher.ts';
import { findExecutable } from '../../agents/hosts/executables.ts';
import { findHomes } from '../../agents/hosts/homes.ts';
import { HOSTS } from '../../agents/hosts/registry.ts';
import { readSettings, updateSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import type { Env } from '../../base/system/machine.ts';
import { runsFromPassingPath } from '../../base/system/macos.ts';
import { codeOf, MioError } from '../../contract/errors.ts';
import { HOST_LABELS, type HostName } from '../../contract/host-names.ts';
import type { HostChange, HostInstall } from '../../contract/hosts.ts';
import { distinct, isMessage, type Message, say, sentences, type Unworded } from '../../contract/message.ts';
import { applyPlans } from './apply.ts';
import { APPROVED_TOOLS } from './approved-tools.ts';
import { importAdvice, replacesOldEntry } from './old-entry.ts';
import { describePlan, type FilePlan, isChange, planInstall, planUninstall } from './plan.ts';
import { installRecord } from './records.ts';
import { lastSeen } from './sightings.ts';
import { sitesOf } from './sites.ts';

const ATTEMPTS = 5;

export interface InstallChoices {
  host: HostName;
  dryRun?: boolean | undefined;
  approve?: boolean | undefined;
  writeBack?: boolean | undefined;
  /** Set by an upgrade, which puts back no approval that the user has deleted. */
  isUnasked?: boolean;
  /** In a dry run of several uninstalls, the hosts before this one. */
  alongWith?: HostName[];
}

/**
 * Plans and applies in one transaction, which keeps two Mios from editing a file at once. The host takes no such
 * lock, so a file that it rewrites in between is planned again.
 */
function carryOut(
  mio: Mio,
  { host, dryRun = false }: InstallChoices,
  plan: () => FilePlan[],
  record: (plans: FilePlan[]) => void,
) {
  function summary(plans: FilePlan[], backups = new Map<string, string>()) {
    const configPath = plans[0]?.path ?? '';
    const files = plans.filter(isChange).map(describePlan);
    const backup = backups.get(configPath) ?? backups.values().next().value ?? null;
    return { plans, change: { host, changed: files.length > 0, dryRun, configPath, backup, files } };
  }
  if (dryRun) return summary(plan());
  for (let attempt = 1; ; attempt++) {
    try {
      return mio.store.write('hosts', () => {
        const plans = plan();
        const backups = applyPlans(mio, host, plans);
        record(plans);
        return summary(plans, backups);
      });
    } catch (error) {
      if (codeOf(error) !== 'conflict' || attempt === ATTEMPTS) throw error;
    }
  }
}

function setWriteBack(store: Store, host: HostName, on: boolean): void {
  const { writeBackHosts } = readSettings(store);
  if (writeBackHosts.includes(host) === on) return;
  updateSettings(store, {
    writeBackHosts: on ? [...writeBackHosts, host] : writeBackHosts.filter((name) => name !== host),
  });
}

/** What the host was seen to do with the old entries says nothing about the new ones. */
function forgetSightings(store: Store, host: HostName, plans: FilePlan[]): void {
  const kinds = plans.flatMap(({ changedKinds }) => changedKinds);
  const forget = (part: string) => store.run('DELETE FROM host_sightings WHERE host = ? AND part = ?', host, part);
  if (kinds.includes('server')) forget('mcp');
  if (kinds.includes('hooks')) forget('hook');
}

const hasApprovals = (plans: FilePlan[]) => plans.some(({ changedKinds }) => changedKinds.includes('approvals'));

export const tenseOf = (dryRun: boolean | undefined): Message => (dryRun ? say('would be') : say('is now'));

function withSteps<Change>(change: Change, outcome: Message, steps: (Message | false | undefined)[]) {
  const nextSteps = distinct(steps.filter(isMessage));
  return { ...change, message: sentences(outcome, ...nextSteps), nextSteps };
}

export async function installHost(
  mio: Mio,
  env: Env,
  choices: InstallChoices,
): Promise<Omit<Unworded<HostInstall>, 'observer'>> {
  const { store, machine } = mio;
  const { host, dryRun } = choices;
  const label = HOST_LABELS[host];
  if (runsFromPassingPath(machine)) {
    throw new MioError(
      'unsupported',
      say('Move Mio to the Applications folder and start it from there, then install.'),
    );
  }
  const setup = await HOSTS[host].loadSetup();
  const earlier = installRecord(store, host);
  const approve = choices.approve ?? earlier?.approve !== 0;
  const approvals = approve ? 'write' : earlier?.approve ? 'withdraw' : 'leave';
  const writeBack = choices.writeBack ?? readSettings(store).writeBackHosts.includes(host);
  const wasFound = Boolean(findExecutable(mio, host, env)) || findHomes(mio, host, env).length > 0;
  if (!dryRun) refreshLauncher(machine);

  const { plans, change } = carryOut(
    mio,
    choices,
    () => planInstall(mio, setup, sitesOf(mio, host, setup, env, choices.isUnasked), approvals),
    (applied) => {
      store.run(
        `INSERT INTO host_installs VALUES (@host, @approve, @now, NULL, @tools)
         ON CONFLICT DO UPDATE SET approve = @approve, reported = NULL, offered_tools = @tools`,
        { host, approve: Number(approve), now: machine.now(), tools: JSON.stringify(approve ? APPROVED_TOOLS : []) },
      );
      forgetSightings(store, host, applied);
      setWriteBack(store, host, writeBack);
    },
  );

  const sites = sitesOf(mio, host, setup, env);
  const hookSeen = lastSeen(store, host, 'hook') !== null;
  const replaced = plans.filter(replacesOldEntry);
  const steps = [
    !wasFound && say('{label} was not found on this machine. It will use Mio once you install it.', { label }),
    change.changed && wasFound && setup.restart,
    ...sites.map((site) => !(dryRun && approve && hasApprovals(plans)) && setup.approval?.(site, hookSeen)),
    ...sites.flatMap((site) => [...(setup.obstacles?.(site) ?? []), ...(setup.cautions?.(site) ?? [])]),
    ...replaced.map((plan) => importAdvice(machine, plan)),
  ];
  const state = earlier ? say('up to date') : say('installed');
  const values = { tense: tenseOf(dryRun), state, label };
  const outcome =
    replaced.length > 0
      ? say('Mio {tense} {state} in {label}, in place of mio-agent-runtime.', values)
      : say('Mio {tense} {state} in {label}.', values);
  const message = change.changed ? outcome : say('Mio is already installed in {label}.', { label });
  const canApprove = plans.some(({ parts }) => parts.some(({ kind }) => kind === 'approvals'));
  return withSteps({ ...change, writeBack, approve, canApprove }, message, steps);
}

export async function uninstallHost(mio: Mio, env: Env, choices: InstallChoices): Promise<Unworded<HostChange>> {
  const { store } = mio;
  const { host, dryRun } = choices;
  const label = HOST_LABELS[host];
  const setup = await HOSTS[host].loadSetup();
  const wasRecorded = installRecord(store, host) !== undefined;
  const parting = wasRecorded ? sitesOf(mio, host, setup, env).map((site) => setup.parting?.(site)) : [];
  const { change } = carryOut(
    mio,
    choices,
    () => planUninstall(mio, setup, sitesOf(mio, host, setup, env), choices.alongWith),
    () => {
      for (const table of ['host_installs', 'host_sightings']) store.run(`DELETE FROM ${table} WHERE host = ?`, host);
      if (wasRecorded) setWriteBack(store, host, false);
    },
  );
  if (!change.changed) return withSteps(change, say('Mio is not installed in {label}.', { label }), []);
  const message = say('Mio {tense} removed from {hosts|, }.', { tense: tenseOf(dryRun), hosts: [label] });
  return withSteps(change, message, [
    say('Sessions of {label} that are open keep it until they end.', { label }),
    ...parting,
  ]);
}
