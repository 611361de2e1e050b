import { openExcludedTime } from '../../base/kept-out/choices.ts';
import type { Call, Handlers } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { readSettings } from '../../base/settings/settings.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { EXCLUSIONS, NARROWINGS, type Narrowing, type SettingPart } from '../../contract/settings.ts';
import { hostName } from './host-name.ts';
import { pruneOutside, type Selection, turnsOutside } from './outside.ts';

function selection(call: Call, parts: SettingPart[] | undefined): Selection {
  function lastingName(setting: Narrowing, word: string): string {
    if (setting === 'historyDays') throw new MioError('invalid_input', say('historyDays takes no names.'));
    return setting === 'excludedHosts' ? hostName(word) : (scopedProject(call, { project: word })?.id ?? word);
  }
  return new Map(
    (parts ?? NARROWINGS.map((setting): SettingPart => ({ setting }))).map(({ setting, names }) => [
      setting,
      names?.map((word) => lastingName(setting, word)),
    ]),
  );
}

/** To answer that nothing lies outside would pass for a promise that nothing is stored. */
function excludedSelection(call: Call, parts: SettingPart[] | undefined): Selection {
  const chosen = selection(call, parts);
  const settings = readSettings(call.mio.store);
  for (const setting of EXCLUSIONS) {
    const stray = chosen.get(setting)?.find((name) => !settings[setting].includes(name));
    if (stray)
      throw new MioError('invalid_input', say('{stray} is not in {setting}. Exclude it first.', { stray, setting }));
  }
  return chosen;
}

export const readingHandlers = {
  'settings.outside': ({ parts }, call) => turnsOutside(call.mio, excludedSelection(call, parts)),
  'settings.prune': ({ parts }, call) => pruneOutside(call.mio, excludedSelection(call, parts)),
  'settings.catchUp': ({ parts }, call) => {
    const chosen = selection(call, parts);
    const opened = EXCLUSIONS.filter((setting) => chosen.has(setting)).flatMap((setting) =>
      openExcludedTime(call.mio, setting === 'excludedHosts' ? 'host' : 'project', chosen.get(setting)),
    );
    return { opened };
  },
} satisfies Handlers;
