import type { AddCommands } from '../cli.ts';
import { defaultCommand } from '../groups.ts';
import { examples } from '../options.ts';
import { plain } from '../terminal.ts';

export const addProjectCommands: AddCommands = (program, cli) => {
  const projects = program
    .command('projects')
    .description('list, rename and merge projects')
    .addHelpText('after', examples('mio projects', 'mio projects merge api ~/code/billing-api'));

  defaultCommand(projects, 'list')
    .description('list the projects that Mio knows')
    .action(async () => {
      cli.print(await cli.invoke('projects.list', {}), ({ projects }) =>
        projects.length === 0
          ? 'No projects yet. "mio observe --once" reads your agents\' history.'
          : cli.terminal.table(
              ['ID', 'NAME', 'FOLDERS'],
              projects.map(({ id, name, roots }) => [id, name, roots.join(', ') || null]),
            ),
      );
    });

  projects
    .command('rename <project> <name>')
    .description('rename a project')
    .action(async (project: string, name: string) => {
      cli.print(await cli.invoke('projects.rename', { project, name }), () => `Renamed to ${plain(name)}.`);
    });

  projects
    .command('merge <from> <into>')
    .description("move one project's records and folders into another")
    .action(async (from: string, into: string) => {
      cli.print(await cli.invoke('projects.merge', { from, into }), ({ name }) => `Merged into ${plain(name)}.`);
    });
};
