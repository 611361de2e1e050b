import type { Command, Option } from 'commander';
import { HOST_NAMES } from '../../contract/host-names.ts';
import { defaultOf } from './groups.ts';

/** Each script only asks `mio completion --words`, so it never goes out of date. No answer falls back to file names. */
export const COMPLETION_SCRIPTS = {
  bash: `_mio() { COMPREPLY=($(compgen -W "$(mio completion --words -- "\${COMP_WORDS[@]:1:COMP_CWORD}")" -- "\${COMP_WORDS[COMP_CWORD]}")); }
complete -o default -F _mio mio`,
  zsh: `_mio() { local -a found; found=(\${(f)"$(mio completion --words -- "\${(@)words[2,CURRENT]}")"}); compadd -a found || _files; }
compdef _mio mio`,
  fish: `function __mio_words
  mio completion --words -- (commandline -opc)[2..] (commandline -ct | string collect --allow-empty) | string match -r .+
  or __fish_complete_path (commandline -ct)
end
complete -c mio -f -a '(__mio_words)'`,
  // Windows PowerShell drops an empty argument, so a space stands for one.
  powershell: `Register-ArgumentCompleter -Native -CommandName mio -ScriptBlock {
  param($word, $line, $cursor)
  $before = $line.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.StartOffset -lt $cursor }
  $typed = @($before | ForEach-Object { "$_" }) + @(if (-not $word) { ' ' })
  mio completion --words '--' @typed
}`,
};

/** By the name of the argument or of the option's value. */
const KNOWN_VALUES = new Map<string | undefined, readonly string[]>([
  ['host', HOST_NAMES],
  ['shell', Object.keys(COMPLETION_SCRIPTS)],
]);

/** A group also takes the options of its default subcommand. */
function optionsOf(command: Command, program: Command): Option[] {
  const help = program.createHelp();
  return [command, defaultOf(command) ?? command, program].flatMap((one) => help.visibleOptions(one));
}

/** Where the words lead: to a command, past some of its arguments, and perhaps to an option that awaits its value. */
function follow(program: Command, words: string[]): { command: Command; given: number; option?: Option } {
  let [command, given] = [program, 0];
  let option: Option | undefined;
  for (const word of words) {
    const child = command.commands.find((one) => one.name() === word || one.aliases().includes(word));
    if (option) option = undefined;
    else if (word.startsWith('-')) {
      option = optionsOf(command, program).find(
        ({ required, long, short }) => required && [long, short].includes(word),
      );
    } else if (child && given === 0) command = child;
    else if (word !== 'help') given++;
  }
  return { command, given, option };
}

function choicesAfter(program: Command, words: string[], typed: string): readonly string[] {
  const { command, given, option } = follow(program, words);
  if (option) return option.argChoices ?? KNOWN_VALUES.get(/<(\w+)>/.exec(option.flags)?.[1]) ?? [];
  if (typed.startsWith('-')) return optionsOf(command, program).flatMap(({ long }) => long ?? []);
  const argument = command.registeredArguments[given];
  const children = given === 0 ? program.createHelp().visibleCommands(command) : [];
  return argument?.argChoices ?? KNOWN_VALUES.get(argument?.name()) ?? children.map((child) => child.name());
}

/** What can follow. The last of `words` is the one being typed. */
export function completions(program: Command, words: string[]): string[] {
  const typed = words.at(-1)?.trim() ?? '';
  const earlier = words.slice(0, -1);
  if (earlier.includes('--')) return [];
  return [...new Set(choicesAfter(program, earlier, typed))].filter((choice) => choice.startsWith(typed));
}
