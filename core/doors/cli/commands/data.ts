import { plural } from '../../../base/system/text.ts';
import type { AddCommands } from '../cli.ts';
import { examples } from '../options.ts';
import { refuseProject } from '../references.ts';
import { plain, relativeTime } from '../terminal.ts';

const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;

export const addDataCommands: AddCommands = (program, cli) => {
  program
    .command('forget <id...>')
    .description('erase a note, turn, session or project for good, from the backups too')
    .addHelpText('after', examples('mio forget mem_3f9a1c07be52', 'mio forget ~/code/client-work'))
    .action(async (ids: string[]) => {
      cli.print(
        { id: ids[0], ids, ...(await cli.invoke('data.forget', { ids })) },
        ({ notes, turns }) => `Forgot ${plural(notes, 'note')} and ${plural(turns, 'turn')}.`,
      );
    });

  program
    .command('export <path>')
    .description('write everything as JSON Lines, or the notes as Markdown when the name ends in .md')
    .option('--overwrite', 'replace the file if it exists')
    .addHelpText('after', examples('mio export mio.jsonl', 'mio export notes.md'))
    .action(async (path: string, { overwrite }: { overwrite?: boolean }) => {
      refuseProject(cli, 'An export holds every project.');
      cli.print(
        await cli.invoke('data.export', { path, overwrite }),
        (result) => `Exported ${plural(result.exported, 'record')} to ${result.path}.`,
      );
    });

  program
    .command('import [path]')
    .description("merge in an export, or mio-agent-runtime's home folder (MIO_HOME by default)")
    .addHelpText('after', examples('mio import mio.jsonl', 'mio import ~/code/shop/.mio-intelligence'))
    .action(async (path?: string) => {
      cli.print(await cli.invoke('data.import', { path }), ({ imported, skipped, problems }) =>
        [
          ...problems.map(({ file, line, message }) => plain(`${file}:${line}: ${message}`)),
          `Imported ${plural(imported, 'record')}, skipped ${skipped}.`,
        ].join('\n'),
      );
    });

  program
    .command('backup [path]')
    .description('copy the database, to MIO_HOME/backups by default')
    .option('--list', 'list the backups instead')
    .action(async (path: string | undefined, { list }: { list?: boolean }) => {
      if (!list)
        return cli.print(await cli.invoke('data.backup', { path }), (backup) => `Backed up to ${backup.path}.`);
      const now = cli.mio.machine.now();
      cli.print(await cli.invoke('data.backups', {}), ({ backups }) =>
        backups.length === 0
          ? 'No backups.'
          : cli.terminal.table(
              ['MADE', 'REASON', 'SIZE', 'FILE'],
              backups.map((backup) => [
                relativeTime(backup.createdAt, now),
                backup.reason,
                megabytes(backup.bytes),
                backup.path,
              ]),
            ),
      );
    });

  program
    .command('restore [path]')
    .description('go back to a backup, the newest by default; the present database is kept')
    .action(async (path?: string) => {
      refuseProject(cli, 'A restore replaces every project.');
      cli.print(
        await cli.invoke('data.restore', { path }),
        ({ restored, previous }) => `Restored ${restored}.\nThe database as it was before is in ${previous}.`,
      );
    });
};
