import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { COMPLETION_SCRIPTS, completions } from '../../../core/doors/cli/completion.ts';
import { addCommands, createProgram } from '../../../core/doors/cli/program.ts';
import { findProgram, requires } from '../../support/requires.ts';
import { sandbox } from '../../support/sandbox.ts';

const program = createProgram();
addCommands(program, { mio: {} });

test.each([
  ['config re', ['reset']],
  ['settings set the', ['theme']],
  ['settings set theme ', []],
  ['install codex ', []],
  ['handoff --to cod', ['codex']],
  ['turns --outcome s', ['success']],
  ['episodes --inc', ['--include-closed']],
  ['--project note remem', ['remember']],
  ['help remem', ['remember']],
  ['completion ', Object.keys(COMPLETION_SCRIPTS)],
  ['run -- git --', []],
])('"%s" is completed', (line, expected) => {
  expect(completions(program, line.split(' '))).toEqual(expected);
});

/** Each script loads the completion as the manual says, and prints what every line of `$LINES_TYPED` is completed to. */
const SHELLS = {
  bash: [
    'bash',
    '-c',
    `eval "$(mio completion bash)"
    while IFS= read -r line; do
      read -ra COMP_WORDS <<< "$line"; [[ $line == *' ' ]] && COMP_WORDS+=('')
      COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _mio
      echo \${COMPREPLY[@]:-$(complete -p mio | grep -q -- '-o default' && compgen -f "\${COMP_WORDS[COMP_CWORD]}")}
    done <<< "$LINES_TYPED"`,
  ],
  // Completion runs only in the line editor, which needs a terminal. Ctrl-B shows the line's last word.
  zsh: [
    'zsh',
    '-fc',
    `zmodload zsh/zpty; zpty shell zsh -fi
    zpty -w shell 'autoload compinit; compinit -uD; eval "$(mio completion zsh)"'
    zpty -w shell 'show() { print -r "<<=\${\${(z)BUFFER}[-1]}>>"; BUFFER= }; zle -N show; bindkey ^B show; echo RE""ADY'
    zpty -r shell seen '*READY*'
    for line in "\${(@f)LINES_TYPED}"; do
      zpty -nw shell "$line"$'\\t\\C-b'; zpty -r shell seen '*<<=*>>*'; print -r -- \${\${seen##*<<=}%%>>*}
    done
    zpty -d shell`,
  ],
  fish: [
    'fish',
    '-c',
    `mio completion fish | source
    for line in (string split \\n $LINES_TYPED); echo (complete -C $line | string split -f1 \\t); end`,
  ],
  powershell: [
    'pwsh',
    '-NoProfile',
    '-Command',
    `mio completion powershell | Out-String | Invoke-Expression
    foreach ($line in $env:LINES_TYPED -split '\\n') {
      (TabExpansion2 "$line --json" $line.Length).CompletionMatches.ListItemText -join ' '
    }`,
  ],
};

const COMPLETED = {
  'mio remem': 'remember',
  'mio install cod': 'codex',
  'mio install codex --dry': '--dry-run',
  'mio import ex': 'export.jsonl',
  'mio evolution shadow r': 'record',
};

describe.each(Object.entries(SHELLS))('%s', (name, [shell, ...words]) => {
  // Debian has no package of PowerShell, so it is never demanded.
  const isThere = () =>
    name === 'powershell' ? findProgram(shell) : requires(`Completion in ${name}`, { [shell]: findProgram(shell) });
  const canRun = process.platform !== 'win32' && isThere();

  test.runIf(canRun)('completes commands, hosts and options, and files only where Mio has no answer', async () => {
    const box = sandbox();
    await box.json(['path', '--add']);
    for (const file of ['export.jsonl', 'readme.md']) box.write(join(box.project, file), '');
    const env = {
      ...box.env,
      PATH: `${join(box.home, '.local', 'bin')}:${box.env.PATH}`,
      TERM: 'dumb',
      POWERSHELL_TELEMETRY_OPTOUT: '1',
      POWERSHELL_UPDATECHECK: 'Off',
      LINES_TYPED: Object.keys(COMPLETED).join('\n'),
    };
    const { stdout } = await promisify(execFile)(shell, words, { cwd: box.project, env, timeout: 80_000 });
    expect(stdout.trim().split('\n')).toEqual(Object.values(COMPLETED));
  });
});
