import { changeChoices } from '../../base/kept-out/choices.ts';
import { checkPattern } from '../../base/matching/pattern.ts';
import type { Call, Handlers } from '../../base/operations/handlers.ts';
import { resolveProject } from '../../base/projects/scope.ts';
import { readSettings } from '../../base/settings/settings.ts';
import { MioError } from '../../contract/errors.ts';
import { HOST_NAMES } from '../../contract/host-names.ts';
import { say } from '../../contract/message.ts';
import type { Settings } from '../../contract/settings.ts';
import { deleteExpiredTurns } from '../data/delete-turns.ts';
import { hostName } from './host-name.ts';
import { readingHandlers } from './reading-handlers.ts';

/** Users name hosts by alias and projects by folder or name; the settings keep the lasting form. */
function normalised(changes: Partial<Settings>, call: Call): Partial<Settings> {
  const projectId = (reference: string) => resolveProject(call, reference).id;
  const { writeBackProjects } = changes;
  return {
    ...changes,
    chosenHosts: changes.chosenHosts?.map(hostName),
    excludedHosts: changes.excludedHosts?.map(hostName),
    silentHosts: changes.silentHosts?.map(hostName),
    writeBackHosts: changes.writeBackHosts?.map(hostName),
    excludedProjects: changes.excludedProjects?.map(projectId),
    silentProjects: changes.silentProjects?.map(projectId),
    unsyncedProjects: changes.unsyncedProjects?.map(projectId),
    writeBackProjects:
      writeBackProjects &&
      Object.fromEntries(Object.entries(writeBackProjects).map(([project, on]) => [projectId(project), on])),
  };
}

function checkDenyPattern(pattern: string): void {
  if (!pattern.trim()) throw new MioError('invalid_input', say('A blank pattern would refuse nearly every command.'));
  checkPattern('denyPatterns', pattern);
}

export const settingsHandlers = {
  ...readingHandlers,
  'settings.get': (_, { mio }) => readSettings(mio.store),
  'settings.update': async (changes, call) => {
    const { store } = call.mio;
    const { commands, denyPatterns, onboarded } = readSettings(store);
    for (const pattern of changes.denyPatterns ?? []) {
      if (!denyPatterns.includes(pattern)) checkDenyPattern(pattern);
    }
    const loosens =
      (changes.commands !== undefined && commands !== 'host' && ![commands, 'off'].includes(changes.commands)) ||
      denyPatterns.some((pattern) => changes.denyPatterns?.includes(pattern) === false);
    // An agent can reach the CLI and the dashboard, and must not lift the limits that were set on it.
    if (loosens && call.caller.door !== 'window' && !call.caller.terminal) {
      throw new MioError('denied', say("Limits on commands can be lifted only in Mio's window or at a terminal."));
    }
    // Finishing the first run chooses every host that is not excluded, unless it says otherwise.
    const chosen = changes.onboarded && !onboarded ? { chosenHosts: HOST_NAMES } : {};
    const settings = changeChoices(call.mio, normalised({ ...chosen, ...changes }, call));
    if (changes.turnRetentionDays) await deleteExpiredTurns(call.mio, { evenIfNoneIsStored: true });
    // There may be no runtime to take out a block that was just switched off.
    await (await import('../../memory/write-back/sync.ts')).syncWriteBack(call.mio);
    return settings;
  },
} satisfies Handlers;
