import type { Command } from 'commander';
import { HOST_NAMES } from '../contract/host-names.ts';

/** Each script only asks `mio completion --words`, so it never goes out of date. No answer falls back to file names. */
export const COMPLETION_SCRIPTS = {
  bash: `_mio() { COMPREPLY=($(compgen -W "$(mio completion --words -- "\${COMP_WORDS[@]:1:COMP_CWORD}")" -- "\${COMP_WORDS[COMP_CWORD]}")); }
complete -o default -F _mio mio`,
  zsh: `_mio() { local -a found; found=(\${(f)"$(mio completion --words -- "\${(@)words[2,CURRENT]}")"}); compadd -a found || _files; }
compdef _mio mio`,
  fish: `complete -c mio -a '(mio completion --words -- (commandline -opc)[2..] (commandline -ct | string collect --allow-empty))'`,
  powershell: `Register-ArgumentCompleter -Native -CommandName mio -ScriptBlock {
  param($word, $line)
  $typed = @($line.CommandElements | Select-Object -Skip 1 | ForEach-Object { "$_" }) + @(if (-not $word) { ' ' })
  mio completion --words '--' @typed
}`,
};

/** What can follow. The last of `words` is the one being typed. */
export function completions(program: Command, words: string[]): string[] {
  const typed = words.at(-1)?.trim() ?? '';
  const earlier = words.slice(0, -1);
  if (earlier.includes('--')) return [];
  const command = earlier.reduce(
    (parent, word) =>
      parent.commands.find((child) => child.name() === word || child.aliases().includes(word)) ?? parent,
    program,
  );
  const help = program.createHelp();
  const options = [...help.visibleOptions(command), ...program.options];
  const option = options.find(({ long, required }) => required && long === earlier.at(-1));
  const [argument] = command.registeredArguments;
  let choices: readonly string[];
  if (option) choices = option.argChoices ?? (/<hosts?>/.test(option.flags) ? HOST_NAMES : []);
  else if (typed.startsWith('-')) choices = options.flatMap(({ long }) => long ?? []);
  else if (argument && /^hosts?$/.test(argument.name())) choices = HOST_NAMES;
  else choices = argument?.argChoices ?? help.visibleCommands(command).map((child) => child.name());
  return [...new Set(choices)].filter((choice) => choice.startsWith(typed));
}
