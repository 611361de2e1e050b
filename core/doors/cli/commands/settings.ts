import { Argument } from 'commander';
import { DEFAULT_SETTINGS } from '../../../base/settings/settings.ts';
import { EXCLUSIONS, type Exclusion, NARROWINGS, type Narrowing, type Settings } from '../../../contract/settings.ts';
import type { AddCommands } from '../cli.ts';
import { defaultCommand } from '../groups.ts';
import { examples } from '../options.ts';
import { refuseProject } from '../references.ts';
import { CAUGHT_UP, describeOutside, makeOffers } from './settings-offers.ts';

type Name = keyof Settings;

const NAMES = Object.keys(DEFAULT_SETTINGS) as Name[];

const nameArgument = (usage: string) => new Argument(usage).choices(NAMES);

function settingValue(name: Name, words: string[]): unknown {
  const isList = Array.isArray(DEFAULT_SETTINGS[name]);
  try {
    const value: unknown = JSON.parse(words.join(' '));
    return isList && !Array.isArray(value) ? words : value;
  } catch {
    return isList ? words : words.join(' ');
  }
}

export const addSettingsCommands: AddCommands = (program, cli) => {
  const show = (settings: Settings, names = NAMES) =>
    cli.print(settings, () =>
      cli.terminal.fields(Object.fromEntries(names.map((name) => [name, JSON.stringify(settings[name])]))),
    );
  function update(changes: Partial<Settings>): Promise<Settings> {
    refuseProject(cli, 'Settings hold everywhere; excludedProjects and silentProjects take projects as their value.');
    return cli.invoke('settings.update', changes);
  }
  async function change(name: Name, value: unknown): Promise<void> {
    const before = await cli.invoke('settings.get', {});
    const after = await update({ [name]: value });
    show(after, [name]);
    await makeOffers(cli, before, after);
  }
  function partsOf<Setting extends Narrowing>(setting: Setting | undefined, names: string[]) {
    refuseProject(cli, 'Name the project after excludedProjects.');
    return { parts: setting && [{ setting, names: names.length > 0 ? names : undefined }] };
  }

  const settings = program
    .command('settings')
    .alias('config')
    .description('show and change settings')
    .addHelpText(
      'after',
      examples(
        'mio settings set commands ask',
        'mio settings set excludedHosts cursor hermes',
        'mio settings reset commands',
        'mio settings prune excludedHosts cursor',
      ),
    );
  defaultCommand(settings, 'get')
    .addArgument(nameArgument('[name]'))
    .description('show one setting, or all')
    .action(async (name?: Name) => show(await cli.invoke('settings.get', {}), name && [name]));
  settings
    .command('set')
    .addArgument(nameArgument('<name>'))
    .argument('<value...>')
    .description('change a setting; a list takes several words, or JSON')
    .action((name: Name, words: string[]) => change(name, settingValue(name, words)));
  settings
    .command('reset')
    .addArgument(nameArgument('<name>'))
    .description("restore a setting's default")
    .action((name: Name) => change(name, DEFAULT_SETTINGS[name]));
  settings
    .command('prune')
    .addArgument(new Argument('[setting]').choices(NARROWINGS))
    .argument('[names...]', 'only these hosts or projects')
    .description('delete the stored turns of excluded hosts and projects, and those older than historyDays')
    .option('--dry-run', 'count them and delete nothing')
    .action(async (setting: Narrowing | undefined, names: string[], { dryRun }: { dryRun?: boolean }) => {
      cli.print(await cli.invoke(dryRun ? 'settings.outside' : 'settings.prune', partsOf(setting, names)), (outside) =>
        outside.parts.length === 0
          ? 'No stored turn lies outside the settings.'
          : `${dryRun ? 'Would delete' : 'Deleted'} ${describeOutside(outside)}.`,
      );
    });
  settings
    .command('catch-up')
    .addArgument(new Argument('[setting]').choices(EXCLUSIONS))
    .argument('[names...]', 'only these hosts or projects')
    .description('let Mio read the time for which a host or project was excluded')
    .action(async (setting: Exclusion | undefined, names: string[]) => {
      cli.print(await cli.invoke('settings.catchUp', partsOf(setting, names)), ({ opened }) =>
        opened.length === 0 ? 'Nothing that was let back in has unread time.' : CAUGHT_UP,
      );
    });

  for (const [command, paused, description, said] of [
    ['pause', true, 'capture and inject nothing until resumed', 'Paused. Jobs and watches go on.'],
    ['resume', false, 'capture and inject again', 'Resumed.'],
  ] as const) {
    program
      .command(command)
      .description(description)
      .action(async () => cli.print(await update({ paused }), () => said));
  }
};
