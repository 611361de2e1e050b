import { Option } from 'commander';
import { hostLabel } from '../../../contract/host-names.ts';
import { REUSE_STATUSES, type Reuse } from '../../../contract/insight-experience.ts';
import type { Input } from '../../../contract/operations.ts';
import type { AddCommands } from '../cli.ts';
import { defaultCommand } from '../groups.ts';
import { examples, toNumber } from '../options.ts';
import { plain } from '../terminal.ts';

function stateOf({ source, confirmed, reuse, behaviorChanged, outcomeImproved }: Reuse): string {
  if (reuse && behaviorChanged && outcomeImproved) return 'verified';
  return confirmed ? 'confirmed' : source === 'auto_claim' ? 'pending' : 'reported';
}

export const addExperienceCommands: AddCommands = (program, cli) => {
  const experience = program
    .command('experience')
    .description("review where one agent used another's memory")
    .addHelpText('after', examples('mio experience list --status pending', 'mio experience confirm xfer_3fa9c2d41b07'));

  defaultCommand(experience, 'list')
    .description('list reuse, newest first')
    .addOption(new Option('--status <status>', 'only records in this state').choices(REUSE_STATUSES))
    .option('--target-agent <name>', 'only reuse by this agent')
    .option('--limit <n>', 'how many to list', toNumber)
    .action(async (options: Input<'experience.list'>) => {
      cli.print(await cli.invoke('experience.list', { ...options, ...cli.scope() }), ({ records }) =>
        records.length === 0
          ? 'No reuse to show.'
          : cli.terminal.table(
              ['ID', 'STATE', 'FROM', 'TO', 'MEMORY'],
              records.map((record) => [
                record.id,
                stateOf(record),
                hostLabel(record.sourceAgent),
                hostLabel(record.targetAgent),
                record.memory?.content ?? record.experienceId,
              ]),
            ),
      );
    });

  experience
    .command('confirm <id>')
    .description('confirm a claim, which lifts the note in search')
    .option('--outcome-improved', 'it made the result better')
    .option('--no-outcome-improved', 'it was used, but made nothing better')
    .option('--confirmed-by <name>', 'who confirms (default: user)')
    .option('--notes <text>', 'a remark')
    .action(async (id: string, options: object) => {
      cli.print(await cli.invoke('experience.confirm', { id, ...options }), () => `Confirmed ${plain(id)}.`);
    });

  experience
    .command('dismiss <id>')
    .description('reject a claim')
    .action(async (id: string) => {
      cli.print(await cli.invoke('experience.dismiss', { id }), () => `Dismissed ${plain(id)}.`);
    });

  experience
    .command('reuse <memory-id>')
    .description('report reuse that Mio could not see')
    .requiredOption('--source-agent <name>', 'who learned it')
    .requiredOption('--target-agent <name>', 'who used it')
    .option('--no-reuse', 'it was recalled but not used')
    .option('--behavior-changed', 'it changed what the agent did', false)
    .option('--outcome-improved', 'it made the result better', false)
    .option('--notes <text>', 'a remark')
    .action(async (experienceId: string, options: Omit<Input<'experience.reuse'>, 'experienceId'>) => {
      const result = await cli.invoke('experience.reuse', { experienceId, ...options, project: cli.scope().project });
      cli.print(result, ({ evidence }) => `Recorded as ${evidence.id}.`);
    });
};
