import type { Project } from '../../../contract/projects.ts';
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
      const { excludedProjects } = await cli.invoke('settings.get', {});
      const remark = ({ id, excludedWith }: Project) =>
        excludedProjects.includes(id) ? ' (excluded)' : excludedWith ? ` (excluded with ${excludedWith})` : '';
      cli.print(await cli.invoke('projects.list', {}), ({ projects }) =>
        projects.length === 0
          ? 'No projects yet. "mio observe --once" reads your agents\' history.'
          : cli.terminal.table(
              ['ID', 'NAME', 'FOLDERS'],
              projects.map((project) => [project.id, project.name + remark(project), project.roots.join(', ') || null]),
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
      const merged = await cli.invoke('projects.merge', { from, into });
      const isExcluded = (await cli.invoke('settings.get', {})).excludedProjects.includes(merged.id);
      const remark = isExcluded ? ' It is excluded, since one of the two was.' : '';
      cli.print(merged, ({ name }) => `Merged into ${plain(name)}.${remark}`);
    });
};
