import type { Env } from '../../../base/system/machine.ts';
import { shellFor } from '../command-line.ts';
import { RELAYED, type Spec } from '../files.ts';

/** Tells the relay from the job's own processes. */
export const RELAY_VARIABLE = 'MIO_RELAY';

/**
 * Runs the command and reports on its own stderr, which is the exit file, so the report needs no runtime. The trap lets
 * it outlive a signal to the group. It sets no variable, since that could change the command's environment.
 */
const RUN = `trap : HUP INT TERM; "$@"; set -- $?; exec >&-; echo "exit $1" >&2`;

/** Copies the output on descriptor 3 to the spool on 4, until the last writer has gone. 5 is the lifeline, which only the root keeps. */
const RELAY = `(trap '' HUP INT TERM; PATH=/usr/bin:/bin:$PATH; export ${RELAY_VARIABLE}=1; exec cat <&3 >&4 2>/dev/null 3<&- 4>&- 5<&-) & exec 3<&- 4>&-`;

/**
 * dash drops every variable that it cannot name, such as `discovery.type` or an exported function. bash passes them on,
 * and with `-p` acts on none of them.
 */
function wrapperShell(platform: NodeJS.Platform, env: Env): [string, ...string[]] {
  const hasOddNames = platform === 'linux' && Object.keys(env).some((name) => !/^[a-z_]\w*$/i.test(name));
  const shell = hasOddNames ? shellFor(platform, env) : '/bin/sh';
  return shell === '/bin/sh' ? [shell] : [shell, '-p'];
}

/** The program and arguments of a plain job's root. */
export function wrapperCommand(platform: NodeJS.Platform, spec: Spec, isRelayed: boolean): [string, string[]] {
  const run = isRelayed ? `${RELAY}; ${RUN}` : RUN;
  const start = `echo "pid $$" >&2; ${isRelayed ? `echo ${RELAYED} >&2; ` : ''}exec "$@" 2>&1${isRelayed ? ' 5<&-' : ''}`;
  const [shell, ...flags] = wrapperShell(platform, spec.env);
  const argv = spec.argv ?? [shellFor(platform, spec.env), '-c', spec.command ?? ''];
  return [shell, [...flags, '-c', run, 'mio-job', shell, ...flags, '-c', start, 'mio', ...argv]];
}
