import type { AddCommands } from '../cli.ts';
import { collect, examples } from '../options.ts';

export const addMemoryCommands: AddCommands = (program, cli) => {
  program
    .command('remember <text...>')
    .description('keep a note for every agent')
    .option('--kind <kind>', 'decision, problem, preference or a word of your own')
    .option('--tag <tag>', 'add a tag (repeatable)', collect)
    .option('--global', 'keep it for every project')
    .addHelpText('after', examples('mio remember --kind decision "Prices are stored in cents"'))
    .action(async (words: string[], options: { kind?: string; tag?: string[]; global?: boolean }) => {
      const note = await cli.invoke('memory.record', {
        content: words.join(' '),
        kind: options.kind,
        tags: options.tag,
        scope: options.global ? 'global' : 'project',
        project: cli.scope().project,
      });
      cli.print(note, ({ id }) => `Remembered as ${id}.`);
    });
};
