import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { isLockedFile } from '../../../base/store/locked-files.ts';
import type { Env } from '../../../base/system/machine.ts';
import { findProgram } from '../../../base/system/programs.ts';
import { shellFor } from '../command-line.ts';
import type { Spec } from '../files.ts';

/**
 * Runs the command and reports on its own stderr, which is the exit file, so the report needs no runtime. The trap lets
 * it outlive a signal to the group. It sets no variable, since that could change the command's environment.
 */
const RUN = `trap : HUP INT TERM; "$@"; echo "exit $?" >&2`;
const START = 'echo "pid $$" >&2; exec "$@" 2>&1';

const RUN_THROUGH_PIPE = `trap : HUP INT TERM; { ${RUN}; } | (trap '' HUP INT TERM; PATH=$PATH:/bin:/usr/bin; exec cat)`;

const OUTPUT_BY_NAME = /\/dev\/(?:std(?:out|err)|fd\/[12])\b|\/proc\/self\/fd\/[12]\b/;
const LARGEST_SCRIPT_BYTES = 512 << 10;
const MOST_SCRIPTS = 30;
const SCRIPTS_OF: Record<string, string> = {
  make: 'Makefile',
  just: 'justfile',
  npm: 'package.json',
  pnpm: 'package.json',
  yarn: 'package.json',
  bun: 'package.json',
};

function scriptText(path: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > LARGEST_SCRIPT_BYTES || isLockedFile(realpathSync(path))) return '';
    const text = readFileSync(path, 'latin1');
    return text.includes('\0') ? '' : text;
  } catch {
    return '';
  }
}

/** Whether the command, or a script that it or its scripts name, mentions /dev/stderr or the like. */
function opensOutputByName({ argv, command, cwd, env }: Spec): boolean {
  const texts = [command ?? argv?.join(' ') ?? ''];
  const words = [...(argv ?? []), ...(texts[0]?.split(/[\s;&|()'"]+/) ?? [])].slice(0, 200);
  const program = findProgram(words[0] ?? '', env, cwd);
  const paths = new Set([program ?? cwd, ...words.map((word) => resolve(cwd, SCRIPTS_OF[basename(word)] ?? word))]);
  for (const path of paths) {
    const text = scriptText(path);
    if (text) texts.push(text);
    if (texts.length > MOST_SCRIPTS) break;
    for (const word of text.split(/[^\w./-]+/)) if (word.endsWith('.sh')) paths.add(resolve(cwd, word));
  }
  return texts.some((text) => OUTPUT_BY_NAME.test(text));
}

/**
 * dash drops every variable that it cannot name, such as `discovery.type` or an exported function. bash passes them on,
 * and with `-p` acts on none of them.
 */
function wrapperShell(platform: NodeJS.Platform, env: Env): [string, ...string[]] {
  const hasOddNames = platform === 'linux' && Object.keys(env).some((name) => !/^[a-z_]\w*$/i.test(name));
  const shell = hasOddNames ? shellFor(platform, env) : '/bin/sh';
  return shell === '/bin/sh' ? [shell] : [shell, '-p'];
}

/**
 * The program and arguments of a job's root. A job normally writes straight to its spool, since a Node program that
 * exits in a hurry loses the end of what it wrote to a pipe. But on Linux `>/dev/stderr` opens the file anew and
 * truncates it, so a job that looks like doing so gets a pipe.
 */
export function wrapperCommand(platform: NodeJS.Platform, spec: Spec): [string, string[]] {
  const script = platform === 'linux' && opensOutputByName(spec) ? RUN_THROUGH_PIPE : RUN;
  const [shell, ...flags] = wrapperShell(platform, spec.env);
  const argv = spec.argv ?? [shellFor(platform, spec.env), '-c', spec.command ?? ''];
  return [shell, [...flags, '-c', script, 'mio-job', shell, ...flags, '-c', START, 'mio', ...argv]];
}
