import { Option } from 'commander';
import { hostLabel } from '../../../contract/host-names.ts';
import { PERIODS, type Period } from '../../../contract/insight-fields.ts';
import type { AddCommands } from '../cli.ts';
import { defaultCommand } from '../groups.ts';
import { showDiff, showIdeas, showStats } from '../insight-views.ts';
import { collect, examples, toNumber } from '../options.ts';
import { relativeTime } from '../terminal.ts';
import { addAgentCommands, addTaskCommands } from './insight-agents.ts';
import { addExperienceCommands } from './insight-experience.ts';

export function periodOption(): Option {
  return new Option('--period <period>', 'how far back to look (default: all)').choices(PERIODS);
}

const addActivityCommands: AddCommands = (program, cli) => {
  program
    .command('stats')
    .description('show turns, outcomes, tokens and streaks')
    .addOption(periodOption())
    .addHelpText('after', examples('mio stats', 'mio stats --all --period 7d'))
    .action(async (options: { period?: Period }) => {
      cli.print(await cli.invoke('insights.stats', { ...options, ...cli.scope() }), (stats) =>
        showStats(cli.terminal, stats),
      );
    });

  program
    .command('diff [session]')
    .description('show the files that a session changed (default: the latest)')
    .option('--ref <ref>', 'the branch, tag or commit to compare with (default: the last before the session)')
    .option('--stat', 'list the files without the patch')
    .addHelpText('after', examples('mio diff', 'mio diff --ref main --stat'))
    .action(async (sessionId: string | undefined, { ref, stat }: { ref?: string; stat?: boolean }) => {
      const diff = await cli.invoke('insights.diff', { sessionId, ref, ...cli.scope() });
      cli.print(diff, () => showDiff(cli.terminal, diff, !stat));
    });

  program
    .command('errors')
    .description('list the errors that keep coming back')
    .addOption(periodOption())
    .option('--limit <n>', 'how many to list', toNumber)
    .addHelpText('after', examples('mio errors --period 30d'))
    .action(async (options: { period?: Period; limit?: number }) => {
      cli.print(await cli.invoke('insights.errors', { ...options, ...cli.scope() }), ({ errors }) =>
        errors.length === 0
          ? 'No error has come up in more than one turn.'
          : cli.terminal.table(
              ['TURNS', 'LAST', 'HOSTS', 'FIX', 'ERROR'],
              errors.map(({ count, lastSeenAt, hosts, fixId, error }) => [
                count,
                relativeTime(lastSeenAt, cli.mio.machine.now()),
                hosts.map(hostLabel).join(', '),
                fixId,
                error,
              ]),
            ),
      );
    });
};

const addIdeaCommands: AddCommands = (program, cli) => {
  const idea = program
    .command('idea')
    .description('start ideas from past decisions and problems')
    .addHelpText(
      'after',
      examples('mio idea generate "faster checkout" --constraint "no new services"', 'mio idea list'),
    );

  idea
    .command('generate <goal...>')
    .description('apply five strategies to a goal, and save the ideas')
    .option('--context <text>', 'more words to recall by')
    .option('--constraint <text>', 'what must hold (repeatable)', collect)
    .option('--count <n>', 'how many ideas (default: 5)', toNumber)
    .action(async (words: string[], options: { context?: string; constraint?: string[]; count?: number }) => {
      const result = await cli.invoke('idea.generate', {
        goal: words.join(' '),
        context: options.context,
        constraints: options.constraint,
        numIdeas: options.count,
        project: cli.scope().project,
      });
      cli.print(result, ({ ideas }) => showIdeas(cli.terminal, ideas));
    });

  defaultCommand(idea, 'list')
    .description('list saved ideas')
    .option('--goal <text>', 'only goals that contain this')
    .option('--strategy <name>', 'only this strategy')
    .addOption(periodOption())
    .option('--limit <n>', 'how many to list', toNumber)
    .action(async (options: { goal?: string; strategy?: string; period?: Period; limit?: number }) => {
      cli.print(await cli.invoke('idea.list', { ...options, ...cli.scope() }), ({ ideas }) =>
        showIdeas(cli.terminal, ideas),
      );
    });
};

export const addInsightCommands: AddCommands = (program, cli) => {
  for (const add of [addActivityCommands, addTaskCommands, addAgentCommands, addExperienceCommands, addIdeaCommands]) {
    add(program, cli);
  }
};
