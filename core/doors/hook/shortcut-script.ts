// The launcher runs this before it starts anything for a hook. The runtime writes it, so both ends are of one build.
import { HOOK_SHORTCUT, shellWord } from '../../agents/adapter/launcher-scripts.ts';
import { TELLINGS_FOLDER } from '../../supervision/events/telling.ts';

export const SOCKET_NAME = 'hooks.sock';

/** curl's exit code after `--max-time`. */
const TIMED_OUT = 28;

export interface Shortcut {
  curl: string;
  /** Only who can read Mio's folder may call. */
  secret: string;
  /** Those of the hook's environment that the runtime needs. */
  variables: string[];
}

/**
 * curl reads its input only once the runtime has taken the call. So the input goes to the runtime or else to the
 * process that the launcher then starts, and never to both. A runtime that hangs holds up one call, since the script
 * then empties itself. Only the launcher knows that the answer was printed, so it ends the telling.
 */
export function shortcutScript({ curl, secret, variables }: Shortcut): string {
  const headers = [
    'Expect: 100-continue',
    'Mio-Host: $2',
    'Mio-Pid: $$',
    ...variables.map((name) => `${name}: $${name}`),
  ];
  return `# Written by Mio's runtime, which answers hooks while it runs.
case $MIO_HOOK_TIMEOUT_MS in '' | 0* | *[!0-9]*) mio_seconds=2;; *) mio_seconds=$((MIO_HOOK_TIMEOUT_MS / 1000 + 2));; esac
${shellWord(curl)} -q --silent --fail --noproxy '*' --max-time $mio_seconds --expect100-timeout $((mio_seconds + 1)) \\
  ${headers.map((header) => `-H "${header}"`).join(' ')} \\
  --unix-socket "$MIO_HOME/run/${SOCKET_NAME}" --upload-file - http://localhost/${secret} && {
  for mio_file in "$MIO_HOME"/${TELLINGS_FOLDER}/$$-*; do [ -s "$mio_file" ] && true >"$mio_file"; done
  exit 0
}
[ $? != ${TIMED_OUT} ] || true >"$MIO_HOME/run/${HOOK_SHORTCUT}"
`;
}
