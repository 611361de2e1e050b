import { launchWithoutShell, refreshLauncher } from '../../agents/adapter/launcher.ts';
import { USAGE_RULES } from '../../agents/adapter/parts.ts';
import { handedInFolder } from '../../agents/hosts/homes.ts';
import type { Mio } from '../../base/store/mio.ts';

/** Mio reads no transcripts of such an agent, so the rules must not tell it otherwise. */
const RULES = USAGE_RULES.replace(' Turns are saved without it.', '');

/** Writes the launcher, which the entry names. */
export function entryToPaste({ machine }: Mio) {
  refreshLauncher(machine);
  const launch = launchWithoutShell(machine);
  return { entry: { ...launch, args: [...launch.args, 'mcp'] }, rules: RULES, transcripts: handedInFolder(machine) };
}
