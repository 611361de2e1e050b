import { plural } from '../../../base/system/text.ts';
import { codeOf, MioError } from '../../../contract/errors.ts';
import type { Note } from '../../../contract/memory.ts';
import { verbatim } from '../../../contract/message.ts';
import type { SyncLink, SyncReport, SyncStatus } from '../../../contract/sync.ts';
import { askUnseen, canAsk } from '../asking.ts';
import type { AddCommands, Cli } from '../cli.ts';
import { defaultCommand } from '../groups.ts';
import { examples, toNumber } from '../options.ts';
import { refuseProject } from '../references.ts';
import { readStandardInput } from '../standard-input.ts';
import { plain, relativeTime } from '../terminal.ts';

interface InitOptions {
  name?: string;
  passphrase?: boolean;
}

const WHOLE_MEMORY = 'Sync is for every project but those in the setting unsyncedProjects.';

function describeConflict({ id, content, otherTexts = [] }: Note): string {
  const texts = [content, ...otherTexts].map((text, index) => `  ${index + 1}. ${text}`);
  return plain([`${id} was edited in two places. Choose with "mio sync keep ${id} NUMBER":`, ...texts].join('\n'));
}

function describeLink({ terminal, mio }: Cli, link: SyncLink): string {
  const ago = (time: string) => relativeTime(time, mio.machine.now());
  return terminal.fields({
    Remote: `${link.remote} (${link.encrypted ? 'encrypted' : 'not encrypted'})`,
    'This machine': link.machine,
    Others: link.machines.map(({ name, writtenAt }) => `${name} (${ago(writtenAt)})`).join(', ') || null,
    'Last synced': link.syncedAt ? ago(link.syncedAt) : 'never',
    Waiting: link.pending > 0 ? plural(link.pending, 'change') : null,
    Problem: link.problem,
  });
}

const remarksOn = ({ link, conflicts }: SyncStatus) => [
  ...(link?.damaged ?? []).map(plain),
  ...conflicts.map(describeConflict),
];

function describeReport(report: SyncReport): string {
  const forgot = report.forgotten > 0 ? ` Erased ${plural(report.forgotten, 'record')} forgotten elsewhere.` : '';
  return [`Sent ${plural(report.sent, 'record')}, received ${report.received}.${forgot}`, ...remarksOn(report)].join(
    '\n',
  );
}

async function typedPassphrase(isNew: boolean): Promise<string> {
  const passphrase = await askUnseen(isNew ? 'Passphrase to encrypt with: ' : "The remote's passphrase: ");
  if (!passphrase)
    throw new MioError('usage', verbatim('No passphrase was given. To do without one, add --no-passphrase.'));
  if (isNew && passphrase !== (await askUnseen('Once more: ')))
    throw new MioError('invalid_input', verbatim('The two passphrases differ.'));
  return passphrase;
}

async function givenPassphrase(cli: Cli, wanted: boolean | undefined): Promise<string | null | undefined> {
  if (!wanted) return wanted === false ? null : undefined;
  if (canAsk(cli)) return typedPassphrase(true);
  const [line] = (await readStandardInput()).split('\n');
  if (!line) throw new MioError('usage', verbatim('Standard input has no passphrase.'));
  return line;
}

async function init(cli: Cli, remote: string, { name, passphrase: wanted }: InitOptions): Promise<void> {
  const passphrase = await givenPassphrase(cli, wanted);
  try {
    await cli.invoke('sync.init', { remote, name, passphrase });
  } catch (error) {
    const code = codeOf(error);
    if (!(error instanceof MioError) || wanted !== undefined || (code !== 'usage' && code !== 'denied')) throw error;
    const options = code === 'usage' ? '--passphrase or --no-passphrase' : '--passphrase';
    if (!canAsk(cli)) throw new MioError(error.code, verbatim(`${error.message} Add ${options}.`));
    await cli.invoke('sync.init', { remote, name, passphrase: await typedPassphrase(code === 'usage') });
  }
}

export const addSyncCommands: AddCommands = (program, cli) => {
  const sync = program
    .command('sync')
    .description('keep one memory on several machines, through a git remote')
    .addHelpText('after', examples('mio sync init me@server:mio.git', 'mio sync'));

  defaultCommand(sync, 'now')
    .description('receive and send once')
    .addHelpText('after', examples('mio sync now'))
    .action(async () => {
      refuseProject(cli, WHOLE_MEMORY);
      cli.print(await cli.invoke('sync.run', {}), describeReport);
    });

  sync
    .command('init <remote>')
    .description('sync with a git address or a folder from now on')
    .option('--passphrase', 'encrypt; it is asked for, or read from stdin')
    .option('--no-passphrase', 'do not encrypt, though the remote is on another machine')
    .option('--name <name>', "this machine's name (default: its host name)")
    .addHelpText('after', examples('mio sync init me@server:mio.git', 'mio sync init /Volumes/Stick/mio --passphrase'))
    .action(async (remote: string, options: InitOptions) => {
      refuseProject(cli, WHOLE_MEMORY);
      await init(cli, remote, options);
      cli.print(
        await cli.invoke('sync.run', {}),
        (report) => `${describeReport(report)}\nFrom now on Mio syncs by itself while it runs.`,
      );
    });

  sync
    .command('status')
    .description('show the remote, the last sync, and notes that were edited in two places')
    .addHelpText('after', examples('mio sync status'))
    .action(async () => {
      const off = 'Sync is off. "mio sync init REMOTE" sets it up.';
      cli.print(await cli.invoke('sync.status', {}), (status) =>
        [status.link ? describeLink(cli, status.link) : off, ...remarksOn(status)].join('\n'),
      );
    });

  sync
    .command('keep <id> [number]')
    .description('choose among the texts of a note that was edited in two places (default: 1, the present one)')
    .addHelpText('after', examples('mio sync keep mem_3f9c 2'))
    .action(async (id: string, number?: string) => {
      const text = number === undefined ? undefined : toNumber(number);
      cli.print(await cli.invoke('sync.keep', { id, text }), (note) => plain(`${note.id} reads: ${note.content}`));
    });

  sync
    .command('off')
    .description('stop syncing; the memory here and the remote stay')
    .addHelpText('after', examples('mio sync off'))
    .action(async () => {
      refuseProject(cli, WHOLE_MEMORY);
      cli.print(await cli.invoke('sync.off', {}), () => 'Sync is off. Your memory and the remote are as they were.');
    });
};
