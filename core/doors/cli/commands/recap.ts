import type { Input } from '../../../contract/operations.ts';
import { recapText } from '../../../memory/recap/text.ts';
import { storyText } from '../../../memory/why/text.ts';
import type { AddCommands, Cli } from '../cli.ts';
import { examples, toNumber } from '../options.ts';
import { plain } from '../terminal.ts';

function withBoldHeadings({ terminal }: Cli, text: string): string {
  return plain(text).replace(/(?<=^|\n\n)\S.*(?=\n)/g, (heading) => terminal.style('bold', heading));
}

export const addRecapCommands: AddCommands = (program, cli) => {
  program
    .command('recap')
    .description('say what was done, by branch: tasks, commits, pull requests, checks and loose ends')
    .option('--since <when>', 'a date, or an age such as 2w (default: 7d)')
    .option('--until <when>', 'a date or an age')
    .option('--branch <name>', 'only this branch')
    .option('--host <host>', 'only this host')
    .option('--limit <n>', 'how many sessions to read (default: 200)', toNumber)
    .option('--full', 'leave nothing out to keep it short')
    .addHelpText('after', examples('mio recap', 'mio recap --all --since yesterday', 'mio recap --branch main --full'))
    .action(async ({ full, ...filter }: Input<'sessions.recap'> & { full?: boolean }) => {
      cli.print(await cli.invoke('sessions.recap', { ...cli.scope(), ...filter }), (recap) =>
        withBoldHeadings(cli, recapText(recap, full ? Number.POSITIVE_INFINITY : undefined)),
      );
    });

  program
    .command('why')
    .description('show the requests and reasons behind a commit, a file or a line')
    .argument('<target>', 'COMMIT, FILE or FILE:LINE')
    .option('--limit <n>', 'how many turns (default: 10)', toNumber)
    .addHelpText('after', examples('mio why HEAD~2', 'mio why src/cart.ts', 'mio why src/cart.ts:42'))
    .action(async (target: string, { limit }: { limit?: number }) => {
      cli.print(await cli.invoke('sessions.why', { ...cli.scope(), target, limit }), (story) =>
        withBoldHeadings(cli, storyText(story)),
      );
    });
};
