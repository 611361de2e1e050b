import { MioError } from '../../contract/errors.ts';
import type { Settings } from '../../contract/settings.ts';
import { DEFAULT_SETTINGS } from '../../settings/settings.ts';
import type { AddCommands } from '../cli.ts';
import { examples } from '../options.ts';

function settingName(word: string): keyof Settings {
  if (Object.hasOwn(DEFAULT_SETTINGS, word)) return word as keyof Settings;
  throw new MioError(
    'usage',
    `There is no setting "${word}". Choose from: ${Object.keys(DEFAULT_SETTINGS).join(', ')}.`,
  );
}

function settingValue(name: keyof Settings, words: string[]): unknown {
  const isList = Array.isArray(DEFAULT_SETTINGS[name]);
  try {
    const value: unknown = JSON.parse(words.join(' '));
    return isList && !Array.isArray(value) ? words : value;
  } catch {
    return isList ? words : words.join(' ');
  }
}

export const addSettingsCommands: AddCommands = (program, cli) => {
  const show = (settings: Settings, names = Object.keys(settings).map(settingName)) =>
    cli.print(settings, () =>
      cli.terminal.fields(Object.fromEntries(names.map((name) => [name, JSON.stringify(settings[name])]))),
    );
  const change = async (name: keyof Settings, value: unknown) =>
    show(await cli.invoke('settings.update', { [name]: value }), [name]);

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
      ),
    );
  settings
    .command('get [name]', { isDefault: true })
    .description('show one setting, or all')
    .action(async (name?: string) =>
      show(await cli.invoke('settings.get', {}), name ? [settingName(name)] : undefined),
    );
  settings
    .command('set <name> <value...>')
    .description('change a setting; a list takes several words, or JSON')
    .action((name: string, words: string[]) => change(settingName(name), settingValue(settingName(name), words)));
  settings
    .command('reset <name>')
    .description("restore a setting's default")
    .action((name: string) => change(settingName(name), DEFAULT_SETTINGS[settingName(name)]));

  for (const [command, paused, description, said] of [
    ['pause', true, 'capture and inject nothing until resumed', 'Paused. Jobs and watches go on.'],
    ['resume', false, 'capture and inject again', 'Resumed.'],
  ] as const) {
    program
      .command(command)
      .description(description)
      .action(async () => cli.print(await cli.invoke('settings.update', { paused }), () => said));
  }
};
