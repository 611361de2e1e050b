import { constants, existsSync, openSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { constants as system } from 'node:os';
import { join } from 'node:path';
import type * as NodePty from '@lydell/node-pty';
import { findProgram } from '../../../../base/system/programs.ts';
import { shellCommand, shellFor } from '../../command-line.ts';
import type { JobFiles, Spec } from '../../files.ts';
import { bindingFolder } from '../terminals.ts';
import type { Kept, KeptEvents } from './kept.ts';
import { Screen } from './screen.ts';

const FIRST_SIZE = { cols: 120, rows: 30 };

/** The command is slowed while the screen has this much left to draw. */
const MOST_UNDRAWN = 256 << 10;

const PID_POLL_MS = 10;

/** They describe the caller's terminal. */
const OUTER_TERMINAL = /^(?:COLUMNS|LINES|TERMCAP|TMUX|TMUX_PANE|STY|WINDOWID|TERM_PROGRAM\w*)$/;

async function loadBinding(files: JobFiles): Promise<typeof NodePty> {
  const installed = bindingFolder(__dirname);
  // Windows locks a loaded library, which would keep an upgrade from replacing it.
  const folder = process.platform === 'win32' ? join(files.folder, 'pty') : installed;
  // cpSync can crash there on a path that is not ASCII.
  if (!existsSync(folder)) await cp(installed, folder, { recursive: true });
  return createRequire(__filename)(join(folder, 'lib', 'index.js'));
}

function commandOf({ argv, command = '', cwd, env }: Spec): [string, string[] | string] {
  const shell = shellFor(process.platform, env);
  const [name = shell, ...words] = argv ?? [];
  if (process.platform !== 'win32') return argv ? [name, words] : [shell, ['-c', command]];
  const program = argv && findProgram(name, env, cwd);
  if (program && /\.(?:exe|com)$/i.test(program)) return [program, words];
  return [shell, `/d /s /c "${argv ? shellCommand('win32', argv) : command}"`];
}

function outcomeOf({ exitCode, signal }: { exitCode: number; signal?: number }): string {
  const name = Object.entries(system.signals).find(([, number]) => number === signal)?.[0];
  return name ? `signal ${name}` : `exit ${exitCode}`;
}

export async function runInTerminal(spec: Spec, files: JobFiles, events: KeptEvents): Promise<Kept> {
  const env = Object.fromEntries(Object.entries(spec.env).filter(([name]) => !OUTER_TERMINAL.test(name)));
  const pty = (await loadBinding(files)).spawn(...commandOf(spec), {
    ...FIRST_SIZE,
    name: 'xterm-256color',
    cwd: spec.cwd,
    env,
  });
  // When the command's side closes, Node takes a short read for the end and drops the rest. So that side stays open.
  if (process.platform === 'linux' && 'ptsName' in pty)
    openSync(`${pty.ptsName}`, constants.O_RDWR | constants.O_NOCTTY);
  const screen = new Screen(FIRST_SIZE, (keys) => pty.write(keys));
  let undrawn = 0;
  let isHeld = false;
  let hasEnded = false;
  const regulate = () => (isHeld || undrawn > MOST_UNDRAWN ? pty.pause() : pty.resume());
  let isAnnounced = false;
  // Windows has a pid only once the console is up, and until then this process may be too busy to answer.
  function announce(): void {
    if (isAnnounced) return;
    isAnnounced = pty.pid > 0 || hasEnded;
    if (isAnnounced) events.started(pty.pid || process.pid);
    else setTimeout(announce, PID_POLL_MS);
  }
  announce();
  pty.onData((text) => {
    events.output(Buffer.from(text));
    undrawn += text.length;
    screen.write(text, () => {
      undrawn -= text.length;
      regulate();
    });
    regulate();
  });
  pty.onExit((ending) => {
    hasEnded = true;
    announce();
    screen.end();
    events.ended(outcomeOf(ending));
    // After the viewers have had their last answer.
    setImmediate(events.closed);
  });
  return {
    pause() {
      isHeld = true;
      regulate();
    },
    resume() {
      isHeld = false;
      regulate();
    },
    type: (keys) => pty.write(keys),
    resize(size) {
      if (hasEnded) return;
      pty.resize(size.cols, size.rows);
      screen.resize(size);
    },
    view: (since, waitSeconds) => screen.view(since, waitSeconds),
  };
}
