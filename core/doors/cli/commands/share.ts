import { basename } from 'node:path';
import { clip, oneLine, plural } from '../../../base/system/text.ts';
import type { SharedFile, SharingRepository } from '../../../contract/sharing.ts';
import type { AddCommands } from '../cli.ts';
import { examples } from '../options.ts';
import { plain } from '../terminal.ts';

function describeFile({ path, written, redacted }: SharedFile): string {
  return plain(written ? `Wrote ${path}${redacted ? ', without its secret' : ''}.` : `${path} is up to date.`);
}

function describeRepository({ root, trusted, notes, problems }: SharingRepository): string {
  const standing = trusted
    ? 'You trust this repository, so they reach agents unasked.'
    : 'They can be searched. After "mio share trust", those of others also reach agents unasked.';
  return [
    `${root} shares ${plural(notes.length, 'note')}. ${standing}`,
    ...notes.map(({ id, file, content }) => `  ${id}  ${basename(file)}\n    ${clip(oneLine(content), 160)}`),
    ...problems.map((problem) => `Not read: ${problem}`),
  ]
    .map(plain)
    .join('\n');
}

export const addShareCommands: AddCommands = (program, cli) => {
  const share = program
    .command('share')
    .description('write notes and rules into the repository, under .mio/notes/, for the team')
    .argument('<id...>')
    .option('--overwrite', 'replace a file that was changed since it was shared')
    .addHelpText('after', examples('mio share mem_3f9a1c07be52', 'mio share status', 'mio share trust'))
    .action(async (ids: string[], { overwrite }: { overwrite?: boolean }) => {
      cli.print(await cli.invoke('share.write', { ids, overwrite, project: cli.scope().project }), ({ files }) => {
        const next = files.some(({ written }) => written) ? ['Commit .mio/notes like any other change.'] : [];
        return [...files.map(describeFile), ...next].join('\n');
      });
    });

  share
    .command('status')
    .description("list the repository's notes, and the files that could not be read")
    .addHelpText('after', examples('mio share status --all'))
    .action(async () => {
      cli.print(
        await cli.invoke('share.status', cli.scope()),
        ({ repositories }) => repositories.map(describeRepository).join('\n\n') || 'No notes are shared here.',
      );
    });

  share
    .command('trust')
    .description("let the repository's notes reach agents unasked; needs you at a terminal")
    .addHelpText('after', examples('mio share trust'))
    .action(async () => {
      cli.print(await cli.invoke('share.trust', { project: cli.scope().project }), ({ root }) =>
        plain(`The notes of ${root} now reach agents unasked, in all its clones, and so will later ones.`),
      );
    });

  share
    .command('untrust')
    .description("keep the repository's notes to searches again")
    .addHelpText('after', examples('mio share untrust'))
    .action(async () => {
      cli.print(await cli.invoke('share.trust', { project: cli.scope().project, trusted: false }), ({ root }) =>
        plain(`The notes of ${root} no longer reach agents unasked.`),
      );
    });
};
