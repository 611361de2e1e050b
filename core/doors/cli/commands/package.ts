import { Option } from 'commander';
import { MioError } from '../../../contract/errors.ts';
import { verbatim } from '../../../contract/message.ts';
import type { AddCommands } from '../cli.ts';
import { COMPLETION_SCRIPTS, completions } from '../completion.ts';
import { failedWith } from '../failed-with.ts';
import { examples } from '../options.ts';

export const addPackageCommands: AddCommands = (program, cli) => {
  program
    .command('upgrade [source]')
    .description('install a newer Mio from a tarball or git URL, by default the one it came from')
    .option('--rewire', 'install nothing: only point the hosts at this copy')
    .addHelpText('after', examples('mio upgrade', 'mio upgrade ~/Downloads/mio-1.1.0.tgz'))
    .action(async (source: string | undefined, { rewire }: { rewire?: boolean }) => {
      // The release being replaced runs this form, and reads the failures from its result.
      if (rewire) return cli.print(await cli.invoke('hosts.rewire', {}), ({ message }) => message);
      const result = await cli.invoke('package.upgrade', { source });
      cli.print(
        failedWith(result, 'config_invalid', result.failures[0]?.message),
        () => `Upgraded Mio from ${result.previousVersion} to ${result.version}.\n${result.message}`,
      );
    });

  program
    .command('path')
    .description('say whether "mio" is on the PATH')
    .option('--add', 'put it there, with a link in a folder of your own')
    .action(async ({ add }: { add?: boolean }) => {
      cli.print(await cli.invoke(add ? 'path.add' : 'path.status', {}), ({ message }) => message);
    });

  const shells = Object.keys(COMPLETION_SCRIPTS);
  program
    .command('completion [shell...]')
    .description(`print the tab-completion script for ${shells.join(', ')}`)
    .usage(`<${shells.join('|')}>`)
    .addOption(new Option('--words').hideHelp())
    .addHelpText(
      'after',
      examples(
        'eval "$(mio completion bash)"     # in ~/.bashrc',
        'mio completion fish | source      # in config.fish',
      ),
    )
    .action((given: string[], { words }: { words?: boolean }) => {
      if (words) return cli.print({ words: completions(program, given) }, (result) => result.words.join('\n'));
      const script = Object.entries(COMPLETION_SCRIPTS).find(([shell]) => shell === given[0])?.[1];
      if (!script) throw new MioError('usage', verbatim(`Name a shell: ${shells.join(', ')}.`));
      cli.print({ script }, () => script);
    });

  // Lists it under the present heading, rather than one of its own.
  program.helpCommand(true);
};
