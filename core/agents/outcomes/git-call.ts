import { optionValues, readArguments, skipOptions } from '../../base/shell/options.ts';
import type { SimpleCommand } from '../../base/shell/shell.ts';
import { pathFrom } from '../../base/shell/words.ts';

const VALUED = /^(?:-[Cc]|--(?:git-dir|work-tree|namespace))$/;

/** A git command without git's own options. */
export function gitCall({
  program,
  args,
  folder,
}: SimpleCommand): { verb: string; args: string[]; folder: string } | undefined {
  if (program !== 'git') return undefined;
  const at = skipOptions(args, 0, VALUED);
  const folders = optionValues(readArguments(args.slice(0, at), VALUED), /^-C$/);
  return { verb: args[at] ?? '', args: args.slice(at + 1), folder: folders.reduce(pathFrom, folder) };
}
