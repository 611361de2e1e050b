// Which remote this home syncs with. It lies outside the database, so that no backup or export holds the key.
import { rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { renameDurably } from '../../base/system/durable.ts';
import { privateFolder, readTextIfPresent } from '../../base/system/home.ts';
import { homeIdentity } from '../../base/system/home-identity.ts';
import { newId } from '../../base/system/ids.ts';
import type { Env, Machine } from '../../base/system/machine.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';

/** What git needs to find the user's credentials, and the runtime does not inherit. */
const GIT_VARIABLES = [
  'PATH',
  'SSH_AUTH_SOCK',
  'GIT_SSH',
  'GIT_SSH_COMMAND',
  'GIT_CONFIG_GLOBAL',
  'XDG_CONFIG_HOME',
  'DBUS_SESSION_BUS_ADDRESS',
];

const linkSchema = () =>
  z.object({
    /** New at each `init`, and in a copy of the home. It begins the names of the files that this home writes. */
    id: z.string().regex(/^\w+$/),
    home: z.string().nullable(),
    name: z.string(),
    remote: z.string(),
    /** The age identity, and the same under the passphrase as the remote has it. */
    key: z.object({ identity: z.string(), locked: z.string() }).nullable(),
    /** How many tombstones this home had at `init`. */
    forgottenBefore: z.int().min(0),
    env: z.record(z.string(), z.string()),
  });

export type Link = z.output<ReturnType<typeof linkSchema>>;

const syncFolder = (machine: Machine): string => join(machine.mioHome, 'sync');
const linkFile = (machine: Machine) => join(syncFolder(machine), 'link.json');

export function gitVariables(env: Env): Record<string, string> {
  return Object.fromEntries(GIT_VARIABLES.flatMap((name) => (env[name] ? [[name, env[name]]] : [])));
}

export function newIdentity(machine: Machine, name = hostname()): Pick<Link, 'id' | 'home' | 'name'> {
  return { id: newId('m'), home: homeIdentity(machine), name };
}

export const isCopied = (machine: Machine, link: Link): boolean => link.home !== homeIdentity(machine);

export const isLinked = (machine: Machine): boolean => readTextIfPresent(linkFile(machine)) !== undefined;

export function readLink(machine: Machine): Link | undefined {
  const text = readTextIfPresent(linkFile(machine));
  try {
    return text === undefined ? undefined : linkSchema().parse(JSON.parse(text));
  } catch {
    throw new MioError(
      'config_invalid',
      say('{path} is damaged. Run "mio sync init" again.', { path: linkFile(machine) }),
    );
  }
}

export function writeLink(machine: Machine, link: Link): void {
  privateFolder(machine, 'sync');
  const partial = `${linkFile(machine)}.partial`;
  writeFileSync(partial, `${JSON.stringify(link, null, 2)}\n`, { mode: 0o600 });
  renameDurably(partial, linkFile(machine));
}

export function removeLink(machine: Machine): void {
  rmSync(linkFile(machine), { force: true });
  rmSync(syncFolder(machine), { recursive: true, force: true, maxRetries: 3 });
}
