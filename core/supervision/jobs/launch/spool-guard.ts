import { spawn } from 'node:child_process';
import { privateFolder } from '../../../base/system/home.ts';
import type { Machine } from '../../../base/system/machine.ts';
import { UNREAD_SPOOL_BYTES, unreadDropRemark } from '../files.ts';

/**
 * Costs nothing while the runtime holds its input open. If that ends without a line, the runtime has gone, and the guard
 * caps the spools until the last command ends or a later guard writes its own pid.
 */
const GUARD = `
echo $$ > guard
read _ && exit
has_work() {
  read latest < guard && [ "$latest" = $$ ] || return
  for report in */exit; do read _ pid < "$report" && kill -0 "$pid" && return; done
}
while has_work; do
  for spool in $(find */spool -size +${UNREAD_SPOOL_BYTES}c); do
    read total < "$spool.dropped" || total=0
    total=$((total + $(wc -c < "$spool")))
    : > "$spool"
    echo "$total" > "$spool.dropped"
    printf '%s' "${unreadDropRemark('$total')}" >> "$spool"
  done
  sleep 1
done`;

/** For POSIX systems. Returns how to dismiss the guard. */
export function startSpoolGuard(machine: Machine, onError: (error: Error) => void): () => void {
  const guard = spawn('/bin/sh', ['-c', GUARD, 'mio-spool-guard'], {
    cwd: privateFolder(machine, 'jobs'),
    env: { PATH: `/usr/bin:/bin:${machine.env.PATH}` },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  guard.on('error', onError).unref();
  guard.stdin?.on('error', () => {});
  return () => guard.stdin?.end('\n');
}
