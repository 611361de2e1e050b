// What a job runs with when it is started again.
import type { Call } from '../../base/operations/handlers.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { isPerson } from '../approvals/authorize.ts';
import { commandEnv } from './environment.ts';
import { jobFiles, readSpec, type Spec } from './files.ts';
import type { JobRow } from './rows.ts';

/** They name sockets and folders that end with a login. */
const LOGIN_VARIABLES = [
  'SSH_AUTH_SOCK',
  'SSH_AGENT_PID',
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'XAUTHORITY',
  'DBUS_SESSION_BUS_ADDRESS',
];

/** The same variables, except that those of a past login give way to the caller's. */
export function inThisLogin(env: Record<string, string>, { caller }: Pick<Call, 'caller'>): Record<string, string> {
  const renewed = { ...env };
  for (const name of LOGIN_VARIABLES) {
    const present = caller.env[name];
    if (name in env && present !== undefined) renewed[name] = present;
  }
  return renewed;
}

export function withCallersEnv(spec: Spec, { caller }: Call): Spec {
  return { ...spec, env: commandEnv({ ...caller.env, ...spec.stack?.variables }, spec.cwd, spec.id) };
}

/** A job from a backup, or one that version 1.0 finished, has no files. `isWhole` is false for those. */
export function specOfFinished(row: JobRow, call: Call): { spec: Spec; isWhole: boolean } {
  const governed = !isPerson(call.caller);
  const saved = readSpec(jobFiles(call.mio.machine, row.id));
  if (saved)
    return { spec: { ...saved, env: inThisLogin(saved.env, call), governed, tiedTo: undefined }, isWhole: true };
  if (row.recipe === null) {
    throw new MioError(
      'unsupported',
      say('The command of {id} held a secret and is no longer kept. Start it anew.', { id: row.id }),
    );
  }
  const bare: Spec = { ...JSON.parse(row.recipe), id: row.id, cwd: row.cwd, env: {}, governed };
  return { spec: withCallersEnv(bare, call), isWhole: false };
}
