import { clip, plural } from '../../../base/system/text.ts';
import { MioError } from '../../../contract/errors.ts';
import type { Note, NoteChanges, RecordedNote } from '../../../contract/memory.ts';
import { verbatim } from '../../../contract/message.ts';
import type { AddCommands } from '../cli.ts';
import { collect, examples } from '../options.ts';
import { readStandardInput } from '../standard-input.ts';
import { plain } from '../terminal.ts';

interface NoteOptions {
  text?: string;
  kind?: string;
  tag?: string[];
  untag?: string[];
  path?: string[];
  paths?: boolean;
  cue?: string[];
  cues?: boolean;
  pin?: boolean;
  global?: boolean;
  supersedes?: string[];
}

const LOST_SECRET = 'A secret was taken out: [redacted] stands in its place.';

function describeSecrets({ notes }: { notes: Note[] }): string {
  if (notes.length === 0) return 'No note is waiting for your decision.';
  return [
    'These notes seem to hold a secret, which agents can read. Without it they would be:',
    ...notes.map(({ id, content, tags, cues, paths }) => {
      const elsewhere = [...tags, ...cues, ...paths].filter((text) => text.includes('[redacted]'));
      return `${id}  ${plain([content, ...elsewhere].join(' | '))}`;
    }),
    '',
    'Take the secrets out with "mio note secrets --redact [ID...]", or leave them with "--keep [ID...]".',
  ].join('\n');
}

function describeRecorded({ id, duplicate, redacted, similar, content }: RecordedNote): string {
  const loss = redacted ? [LOST_SECRET, plain(clip(content, 300))] : [];
  if (duplicate) return [`Already remembered as ${id}.`, ...loss].join('\n');
  const others = similar.map((other) => `Similar to ${other.id}: ${plain(other.content)}`);
  const hint = similar[0] ? [`If it replaces that: mio note supersede ${similar[0].id} --by ${id}`] : [];
  return [`Remembered as ${id}.`, ...loss, ...others, ...hint].join('\n');
}

export const addNoteCommands: AddCommands = (program, cli) => {
  program
    .command('remember <text...>')
    .description('keep a note for every agent ("-" reads it from standard input)')
    .option('--kind <kind>', 'decision, problem, preference or a word of your own')
    .option('--tag <tag>', 'add a tag (repeatable)', collect)
    .option('--path <glob>', 'show it to agents that touch these files (repeatable)', collect)
    .option('--cue <phrase>', 'a request or symptom, in other words, that should bring it up (repeatable)', collect)
    .option('--pin', 'start every session with it')
    .option('--supersedes <id>', 'the note that it replaces (repeatable)', collect)
    .option('--global', 'keep it for every project')
    .allowUnknownOption()
    .addHelpText(
      'after',
      examples(
        'mio remember --kind decision "Prices are stored in cents"',
        'mio remember --cue "email never arrives" "In development, Mailpit catches all mail"',
        'mio remember --path "db/migrations/**" "Never edit a migration that has been merged"',
      ),
    )
    .action(async (words: string[], options: NoteOptions) => {
      // A sentence may start with a dash, but a mistyped option must not end up in the note.
      const stray = words.find((word) => /^--[\w-]+(?:=\S*)?$/.test(word));
      if (stray && !process.argv.includes('--')) {
        throw new MioError('usage', verbatim(`Unknown option ${stray}. Put the note in quotes, or after "--".`));
      }
      const note = await cli.invoke('memory.record', {
        content: words.join(' ') === '-' ? await readStandardInput() : words.join(' '),
        kind: options.kind,
        tags: options.tag,
        paths: options.path,
        cues: options.cue,
        pinned: options.pin,
        supersedes: options.supersedes,
        scope: options.global ? 'global' : 'project',
        project: cli.scope().project,
      });
      cli.print(note, describeRecorded);
    });

  function report(done: string, changes: NoteChanges): void {
    const { notes, unchanged, notFound } = changes;
    const missing = `There is no note ${notFound.join(', ')}.`;
    if (notes.length + unchanged.length === 0) throw new MioError('not_found', verbatim(missing));
    const rest = [
      unchanged.length > 0 && `${unchanged.length} needed no change.`,
      notFound.length > 0 && plain(missing),
      changes.redacted && LOST_SECRET,
    ];
    cli.print(changes, () => [`${done} ${plural(notes.length, 'note')}.`, ...rest].filter(Boolean).join(' '));
  }

  const note = program
    .command('note')
    .description('edit, pin, supersede, move, archive and restore notes')
    .addHelpText(
      'after',
      examples(
        'mio search --type note',
        'mio note pin mem_3f2a9c1d07be',
        'mio note edit mem_3f2a9c1d07be --tag billing',
      ),
    );

  note
    .command('edit <ids...>')
    .description('change text, kind, tags, paths or cues')
    .option('--text <text>', 'the new text')
    .option('--kind <kind>', 'the new kind')
    .option('--tag <tag>', 'add a tag (repeatable)', collect)
    .option('--untag <tag>', 'remove a tag (repeatable)', collect)
    .option('--path <glob>', 'tie it to these files instead (repeatable)', collect)
    .option('--no-paths', 'tie it to no files')
    .option('--cue <phrase>', 'bring it up on these phrases instead (repeatable)', collect)
    .option('--no-cues', 'remove its cues')
    .action(async (ids: string[], { text: content, kind, tag, untag, path, paths, cue, cues }: NoteOptions) => {
      const input = {
        ids,
        content,
        kind,
        addTags: tag,
        removeTags: untag,
        paths: paths ? path : [],
        cues: cues ? cue : [],
      };
      report('Changed', await cli.invoke('memory.edit', input));
    });

  note
    .command('pin <ids...>')
    .description('start every session with these notes')
    .action(async (ids: string[]) => report('Pinned', await cli.invoke('memory.pin', { ids })));

  note
    .command('unpin <ids...>')
    .description('undo pin')
    .action(async (ids: string[]) => report('Unpinned', await cli.invoke('memory.pin', { ids, pinned: false })));

  note
    .command('supersede <ids...>')
    .description('mark notes as replaced by a newer one')
    .option('--by <id>', 'the newer note')
    .option('--undo', 'make them current again')
    .action(async (ids: string[], { by, undo }: { by?: string; undo?: boolean }) => {
      if (Boolean(by) === Boolean(undo)) throw new MioError('usage', verbatim('Give either --by ID or --undo.'));
      report(by ? 'Superseded' : 'Reinstated', await cli.invoke('memory.supersede', { ids, by: by ?? null }));
    });

  note
    .command('move <ids...>')
    .description('move notes to the current project, or to that of --project')
    .option('--global', 'keep them for every project instead')
    .action(async (ids: string[], options: NoteOptions) => {
      const scope = options.global ? 'global' : 'project';
      report('Moved', await cli.invoke('memory.move', { ids, scope, project: cli.scope().project }));
    });

  note
    .command('secrets [ids...]')
    .description('list the notes of every project that an older Mio stored with a secret')
    .option('--redact', 'take the secrets out of these notes or of all listed, in the backups too')
    .option('--keep', 'leave them as they are, and stop listing them')
    .action(async (given: string[], { redact, keep }: { redact?: boolean; keep?: boolean }) => {
      if (redact ? keep : !keep && given.length > 0)
        throw new MioError('usage', verbatim('Give either --redact or --keep.'));
      const listed = await cli.invoke('memory.secrets', {});
      const ids = given.length > 0 ? given : listed.notes.map(({ id }) => id);
      if (ids.length === 0 || !(redact || keep)) return cli.print(listed, describeSecrets);
      if (redact) return report('Redacted', await cli.invoke('memory.redact', { ids }));
      cli.print(await cli.invoke('memory.keepSecrets', { ids }), ({ kept }) => `Kept ${plural(kept, 'note')}.`);
    });

  note
    .command('archive <ids...>')
    .description('put notes out of search and recall, recoverably')
    .action(async (ids: string[]) => report('Archived', await cli.invoke('memory.archive', { ids })));

  note
    .command('restore <ids...>')
    .description('undo archive')
    .action(async (ids: string[]) => report('Restored', await cli.invoke('memory.restore', { ids })));
};
