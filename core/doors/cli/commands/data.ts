import { Option } from 'commander';
import { plural } from '../../../base/system/text.ts';
import { EXPORT_FORMATS, type ExportFormat } from '../../../contract/data.ts';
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
        ({ notes, turns, archived, unreached }) =>
          [
            `Forgot ${plural(notes, 'note')} and ${plural(turns, 'turn')}.`,
            ...archived.map((id) => plain(`${id}, which a forgotten note had superseded, is archived.`)),
            ...unreached.map(plain),
          ].join('\n'),
      );
    });

  program
    .command('export <path>')
    .description('write everything as JSON Lines, or the notes as Markdown when the name ends in .md; - is stdout')
    .addOption(new Option('--format <format>', 'whatever the name ends in').choices(EXPORT_FORMATS))
    .option('--notes-only', 'only notes and rules, without their sources or pins')
    .option('--overwrite', 'replace the file if it exists')
    .addHelpText(
      'after',
      examples(
        'mio export mio.jsonl',
        'mio export notes.md',
        'mio export shop.jsonl --project . --notes-only',
        'mio export - --format markdown | less',
      ),
    )
    .action(async (path: string, options: { format?: ExportFormat; notesOnly?: boolean; overwrite?: boolean }) => {
      const result = await cli.invoke('data.export', { path, project: cli.scope().project, ...options });
      if (result.path !== '-')
        cli.print(result, () => `Exported ${plural(result.exported, 'record')} to ${result.path}.`);
    });

  program
    .command('import [path]')
    .description(
      "merge in an export, a Markdown file of notes, or mio-agent-runtime's home folder (MIO_HOME by default); - is stdin",
    )
    .option('--global', "keep a Markdown file's notes for every project")
    .addHelpText(
      'after',
      examples('mio import mio.jsonl', 'mio import NOTES.md', 'mio import ~/code/shop/.mio-intelligence'),
    )
    .action(async (path: string | undefined, options: { global?: boolean }) => {
      const scope = options.global ? 'global' : undefined;
      cli.print(
        await cli.invoke('data.import', { path, scope, project: cli.scope().project }),
        ({ imported, skipped, problems, keptOut, conflicts = [], settings = [] }) =>
          [
            ...problems.map(({ file, line, message }) => plain(`${file}:${line}: ${message}`)),
            `Imported ${plural(imported, 'record')}, skipped ${skipped}.`,
            ...(keptOut
              ? [
                  `Your pauses, exclusions, history limit or retention kept out ${plural(keptOut, 'turn')}. To have them, widen those and import again.`,
                ]
              : []),
            ...conflicts.map((id) => plain(`${id} was edited on both sides. "mio show ${id}" has both texts.`)),
            ...settings.map(({ name, exported, taken }) =>
              taken
                ? `Set ${name} to ${exported}, as in the export.`
                : `Left ${name} as it is. In the export it is ${exported}.`,
            ),
          ].join('\n'),
      );
    });

  program
    .command('backup [path]')
    .description('copy the database, to MIO_HOME/backups by default; - is stdout')
    .option('--list', 'list the backups instead')
    .action(async (path: string | undefined, { list }: { list?: boolean }) => {
      if (!list) {
        const backup = await cli.invoke('data.backup', { path });
        if (backup.path !== '-') cli.print(backup, () => `Backed up to ${backup.path}.`);
        return;
      }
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
    .description('go back to a backup, the newest by default; the present database is kept; - is stdin')
    .action(async (path?: string) => {
      refuseProject(cli, 'A restore replaces every project.');
      cli.print(
        await cli.invoke('data.restore', { path }),
        ({ restored, previous }) => `Restored ${restored}.\nThe database as it was before is in ${previous}.`,
      );
    });
};
