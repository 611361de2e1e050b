import { APPIMAGE_LISTS } from '../../base/system/app-image.ts';

/** One copy of Mio on this machine: the app, the npm package or a checkout. */
export interface Copy {
  version: string;
  builtAt: number;
  /** Node, Electron, or the AppImage file. */
  executable: string;
  /** `mio.cjs`. In an AppImage it is relative to the folder of Electron, which is mounted anew at each start. */
  script: string;
  kind: 'node' | 'electron' | 'appimage';
}

/** In the `run` folder. It hands a hook's call to the runtime, and returns if that has not answered. */
export const HOOK_SHORTCUT = 'hook-shortcut.sh';

const NOTICE = 'Written by Mio at each start. Agent hosts run this file, so its path never changes.';
const NOT_ASCII = /\P{ASCII}/u;
const GONE = 'Mio is no longer where it was installed. Start the app once, or run: mio doctor --repair';

/** Does what `withoutAppImagePaths` does, by itself, since it must serve whichever version of Mio it starts. */
export const APPIMAGE_STARTER = `// ${NOTICE}
const { dirname, join } = require('node:path');
const [script] = process.argv.splice(2, 2);
// The AppImage puts its own folders on these, and jobs must not inherit them.
for (const name of ${JSON.stringify(APPIMAGE_LISTS)}) {
  const kept = (process.env[name] ?? '').split(':').filter((path) => path && !(path + '/').startsWith(process.env.APPDIR + '/'));
  if (kept.length > 0) process.env[name] = kept.join(':');
  else delete process.env[name];
}
process.argv[1] = join(dirname(process.execPath), script);
require(process.argv[1]);
`;

export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The files that must exist for a copy to run. Only Electron can look inside an archive. */
export function filesOf({ executable, script, kind }: Copy): string[] {
  return kind === 'appimage' ? [executable] : [executable, script.replace(/(?<=\.asar)[\\/].*/, '')];
}

/** Passes on the versions that `hasUsableNode` accepts, and a few that go on to say what Mio needs. */
const NEW_ENOUGH = 'process.exit(Number(parseInt(process.versions.node) < 22))';

/** After a version manager has replaced a copy's Node: tries the versions beside it, then the Node on the PATH. */
function withAnotherNode({ executable, script }: Copy): string[] {
  const [, before, after] = /^(.*\/)v?\d[^/]*(\/.*)$/.exec(executable) ?? [];
  const beside = before && after ? [`${shellWord(before)}*${shellWord(after)}`] : [];
  const prefix = executable.replace(/bin\/node$/, '');
  // A global package lies under its Node, and is installed again under the next.
  const moved = script.startsWith(prefix) ? [`"\${node%bin/node}"${shellWord(script.slice(prefix.length))}`] : [];
  return [
    `for node in ${[...beside, '"$(command -v node)"'].join(' ')}; do`,
    '  case $node in /*) ;; *) continue;; esac',
    `  for script in ${[shellWord(script), ...moved].join(' ')}; do`,
    `    [ -e "$script" ] && "$node" -e ${shellWord(NEW_ENOUGH)} </dev/null >/dev/null 2>&1 && exec "$node" "$script" "$@"`,
    '  done',
    'done',
  ];
}

/**
 * Some hosts start a waiter only with a turn, and `pkill -f node` would leave their idle sessions deaf. So the shell stays,
 * and replaces a waiter that a signal has ended.
 */
const KEEP_WAITER = `if [ "$1 $3" = 'hook --wait' ]; then
  exec 3<&0
  trap 'kill $! 2>/dev/null; exit 143' HUP INT TERM
  for life in 1 2 3 4 5 6 7 8 9; do
    start "$@" <&3 3<&- &
    wait $! 2>/dev/null
    code=$?
    [ $code -gt 128 ] || break
    set -- hook "$2" --wait --replaces=$!
  done
  exit $code
fi`;

/** Uses only the shell's built-in commands, so that it works on any PATH. The first copy that exists runs. */
export function shellLauncher(mioHome: string, copies: Copy[], appImageStarter: string): string {
  const attempts = copies.flatMap((copy) => {
    const { executable, script, kind } = copy;
    // An AppImage puts --no-sandbox first, where Node mode rejects it, unless the flag is already somewhere.
    const words = kind === 'appimage' ? [executable, appImageStarter, script, '--no-sandbox'] : [executable, script];
    const present = filesOf(copy).map((file) => `[ -e ${shellWord(file)} ]`);
    return [
      `if ${present.join(' && ')}; then`,
      ...(kind === 'node' ? [] : ['  export ELECTRON_RUN_AS_NODE=1']),
      `  exec ${words.map(shellWord).join(' ')} "$@"`,
      'fi',
    ];
  });
  const shortcut = `"$MIO_HOME/run/${HOOK_SHORTCUT}"`;
  return [
    '#!/bin/sh',
    `# ${NOTICE}`,
    `export MIO_HOME=${shellWord(mioHome)}`,
    // The same home may be mounted elsewhere, and a copy of it must not lead back to the original.
    `case $0 in /*/bin/mio) [ -e "\${0%mio}copies.json" ] && ! [ "$0" -ef "$MIO_HOME/bin/mio" ] && MIO_HOME=\${0%/bin/mio};; esac`,
    `[ "$1" = hook ] && [ $# = 2 ] && ! [ -t 0 ] && [ -r ${shortcut} ] && . ${shortcut} 2>/dev/null`,
    'start() {',
    ...attempts,
    ...copies.filter(({ kind }) => kind === 'node').flatMap(withAnotherNode),
    '[ "$1" = hook ] && exit 0',
    `echo ${shellWord(GONE)} >&2`,
    'exit 127',
    '}',
    KEEP_WAITER,
    'start "$@"',
    '',
  ].join('\n');
}

export function homeInLauncher(script: string): string | undefined {
  const word = /^export MIO_HOME=(.+)$/m.exec(script)?.[1];
  return word?.startsWith("'") ? word.slice(1, -1).replaceAll(`'\\''`, "'") : word;
}

/** cmd.exe reads a batch file in the console's code page, so variables stand in for paths wherever they can. */
export function batchLauncher(home: string, copies: Copy[]): string {
  const literal = (text: string) => text.replaceAll('%', '%%');
  const needsVariable = (path: string) => NOT_ASCII.test(home) && path.startsWith(`${home}\\`);
  const quoted = (path: string) =>
    `"${needsVariable(path) ? `%USERPROFILE%${literal(path.slice(home.length))}` : literal(path)}"`;
  const body = [
    'for %%I in ("%~dp0..") do set "MIO_HOME=%%~fI"',
    ...copies.flatMap((copy, index) => [
      ...filesOf(copy).map((file) => `if not exist ${quoted(file)} goto after${index}`),
      ...(copy.kind === 'node' ? [] : ['set ELECTRON_RUN_AS_NODE=1']),
      // cmd.exe reads on by offset in a file that may be rewritten meanwhile, so the exit is on the same line.
      `${quoted(copy.executable)} ${quoted(copy.script)} %* & call exit /b %%errorlevel%%`,
      // For when an odd quote among the arguments has swallowed it.
      'exit /b %errorlevel%',
      `:after${index}`,
    ]),
    // After a version manager has replaced Node. Not by its bare name, which would be sought in the working folder first.
    'for %%N in (node.exe) do set "MIO_NODE=%%~$PATH:N"',
    ...copies
      .filter(({ kind }) => kind === 'node')
      .map(
        ({ script }) =>
          `if defined MIO_NODE if exist ${quoted(script)} "%MIO_NODE%" ${quoted(script)} %* & call exit /b %%errorlevel%%`,
      ),
    'if "%~1"=="hook" exit /b 0',
    `echo ${GONE} 1>&2`,
    'exit /b 1',
  ];
  // Without <nul, chcp would swallow the hook's input.
  const codePage = NOT_ASCII.test(body.join('')) ? ['"%SystemRoot%\\System32\\chcp.com" 65001 <nul >nul'] : [];
  return ['@echo off', `rem ${NOTICE}`, 'setlocal DisableDelayedExpansion', ...codePage, ...body, ''].join('\r\n');
}
