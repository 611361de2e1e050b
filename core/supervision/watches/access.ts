// What an agent's file watch may read. Hosts do not ask before `watch_file`, so their own read rules never see it.

import { dirname, isAbsolute, relative, sep } from 'node:path';
import { locate, realFolder } from '../../base/projects/locate.ts';
import type { Machine } from '../../base/system/machine.ts';
import { type Message, say } from '../../contract/message.ts';
import { jobsFolder } from '../jobs/files.ts';

/** Real paths, fixed when the watch starts. A watch without one is the user's own, and reads anything. */
export interface Access {
  /** The worktree in which the agent works. */
  folder?: string | undefined;
  /** The one further file that the user approved. */
  file?: string | undefined;
}

/** Files and folders that hold credentials by convention, which hosts are commonly told not to read. */
const PRIVATE_NAMES = [
  /^\.env(?:$|rc$|[._-])|\.env$/,
  /^\.(?:git|ssh|gnupg|aws|azure|kube|docker)$/,
  /^\.(?:npmrc|yarnrc\.yml|pypirc|netrc|pgpass|my\.cnf|htpasswd|git-credentials|mcp\.json|dev\.vars)$/,
  /^\.?(?:secrets?|credentials?)(?:$|[._-](?!.*\.log$))|[._-](?:secrets?|credentials?)\.(?!log$)\w+$/,
  /^(?:service[_-]?account.*\.json|auth\.json|settings\.local\.json|kubeconfig|id_(?:rsa|dsa|ecdsa|ed25519).*)$/,
  /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate)(?:\.(?:json|bak|backup|old))?$/,
];

export const MAY_HOLD_CREDENTIALS = say('may hold credentials');

const JOB_LOG = /^job_\w+\/(?:\d+\.log|spool)$/;

/** With forward slashes. Undefined for a path outside the folder. */
function within(folder: string, path: string): string | undefined {
  const inner = relative(folder, path);
  const names = inner.split(sep);
  return names[0] === '..' || isAbsolute(inner) ? undefined : names.join('/');
}

/** The home folder, what is above it and a drive's root hold far more than one project. */
function isTooWide({ home }: Machine, folder: string): boolean {
  return dirname(folder) === folder || within(folder, realFolder(home)) !== undefined;
}

/** What an agent that works in `cwd` may read unasked. */
export function accessFrom(machine: Machine, cwd: string | null): Access {
  if (!cwd) return {};
  const { root } = locate(cwd, machine.home);
  return { folder: isTooWide(machine, root) ? realFolder(cwd) : root };
}

/** Whoever may read a log may read it after it has been renamed. The caller proves that it is the same one. */
export function withRotated(access: Access | undefined, realPath: string): Access | undefined {
  const isBeside = access?.file !== undefined && dirname(access.file) === dirname(realPath);
  return isBeside ? { ...access, file: realPath } : access;
}

/**
 * Why this access does not cover a file, as words that follow its path. `links` counts its hard links, since another
 * of its names can lie anywhere.
 */
export function refusalOf(
  machine: Machine,
  access: Access | undefined,
  realPath: string,
  links = 1,
): Message | undefined {
  if (!access || access.file === realPath) return undefined;
  if (links > 1) return say('has another name, which may be outside the project');
  if (JOB_LOG.test(within(realFolder(jobsFolder(machine)), realPath) ?? '')) return undefined;
  if (within(realFolder(machine.mioHome), realPath) !== undefined) return say("is one of Mio's own files");
  const { folder } = access;
  const inner = folder && !isTooWide(machine, folder) ? within(folder, realPath) : undefined;
  if (inner === undefined) return say("is outside the session's project");
  // On Windows a colon names a stream of the file before it.
  const names = inner.toLowerCase().split(/[/:]/);
  return names.some((name) => PRIVATE_NAMES.some((pattern) => pattern.test(name))) ? MAY_HOLD_CREDENTIALS : undefined;
}
