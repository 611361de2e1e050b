import type { ModelStatus } from '../../../contract/model.ts';
import { agrees } from '../asking.ts';
import type { AddCommands, Cli } from '../cli.ts';
import { defaultCommand } from '../groups.ts';
import { examples } from '../options.ts';
import { plain } from '../terminal.ts';

const sizeOf = ({ bytes }: ModelStatus) => `${Math.round(bytes / 1e6)} MB`;

function describeModel(status: ModelStatus): string {
  const { state, detail, folder, embedded, records } = status;
  if (state === 'unsupported') return detail;
  if (state !== 'installed') return plain(`${detail}\n"mio model install" downloads it (${sizeOf(status)}).`);
  const rest = embedded < records ? ' The rest follow in the background; "mio model wait" waits for them.' : '';
  return plain(`${detail}\nIt is in ${folder}.\nRecords that it has read: ${embedded} of ${records}.${rest}`);
}

/** After an install in a host, which has succeeded whatever happens here. */
export async function offerModel(cli: Cli): Promise<void> {
  const status = await cli.invoke('model.status', {});
  if (cli.json() || status.state === 'installed' || status.state === 'unsupported') return;
  const offer = `With a small model (${sizeOf(status)}, from huggingface.co) Mio also finds what was said in other words. It runs on this machine.`;
  cli.terminal.note(offer);
  if (!(await agrees(cli, 'Download it now?', true))) return cli.terminal.note('"mio model install" downloads it.');
  const installed = cli.invoke('model.install', {}).then(describeModel);
  cli.terminal.note(await installed.catch((error: Error) => plain(error.message)));
}

export const addModelCommands: AddCommands = (program, cli) => {
  const model = program
    .command('model')
    .description('the local model with which Mio finds by meaning')
    .addHelpText('after', examples('mio model install', 'mio model install --from ~/Downloads/all-MiniLM-L6-v2'));

  defaultCommand(model, 'status')
    .description('say whether the model is there, and how much it has read')
    .action(async () => cli.print(await cli.invoke('model.status', {}), describeModel));

  model
    .command('install')
    .description('download the model and check its hash; goes on where an earlier try stopped')
    .option('--from <folder>', 'copy it from this folder instead')
    .action(async (options: { from?: string }) => cli.print(await cli.invoke('model.install', options), describeModel));

  model
    .command('wait')
    .description('return when all that is stored can be found by meaning; at once without a model')
    .action(async () => {
      const { state } = await cli.invoke('model.status', {});
      if (state === 'installed') await cli.invoke('model.catchUp', {});
      cli.print(await cli.invoke('model.status', {}), describeModel);
    });

  model
    .command('remove')
    .description('delete the model and all that it made; search goes on by words')
    .action(async () => cli.print(await cli.invoke('model.remove', {}), describeModel));
};
