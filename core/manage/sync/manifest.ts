// The one file of a remote that is never encrypted: its format, and its key under the passphrase.
import { armor, Decrypter, Encrypter, generateX25519Identity } from 'age-encryption';
import { z } from 'zod';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { BRANCH } from './folder-remote.ts';
import type { Link } from './link.ts';
import type { Entry, Repository, Tip } from './repository.ts';

/** Goes up with any change that this Mio could not read, such as a new column. A later Mio must go on reading 1. */
export const FORMAT = 1;

const NAME = 'mio-sync.json';
const MAX_BYTES = 65_536;
const MIN_PASSPHRASE_LENGTH = 8;

const manifestSchema = () => z.looseObject({ mio: z.literal('sync'), format: z.int().min(1) });

export const newerRemote = (): MioError =>
  new MioError(
    'store_newer',
    say('A newer Mio has written to the remote. Upgrade Mio here; your changes wait until then.'),
  );

function parsed(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}

/** The remote's key under its passphrase, or null if it is not encrypted. */
export async function lockedKeyOf(repository: Repository, tip: Tip): Promise<string | null> {
  const entry = tip.entries.find(({ name, size }) => name === NAME && size <= MAX_BYTES);
  const { data } = manifestSchema().safeParse(entry && parsed(await repository.read(entry)));
  if (data && data.format > FORMAT) throw newerRemote();
  if (data && (data.key === null || typeof data.key === 'string')) return data.key;
  throw new MioError(
    'config_invalid',
    say(
      'The remote is damaged: its branch {branch} has no readable {name}. Delete that branch there, and each machine fills it again from what it holds.',
      { branch: BRANCH, name: NAME },
    ),
  );
}

export function addManifest(repository: Repository, key: Link['key']): Promise<Entry> {
  const manifest = { mio: 'sync', format: FORMAT, key: key?.locked ?? null };
  return repository.add(NAME, Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`));
}

/** Files are encrypted to a key of their own, since a passphrase takes a second for each. */
export async function newKey(passphrase: string): Promise<Link['key']> {
  if (passphrase.length < MIN_PASSPHRASE_LENGTH)
    throw new MioError(
      'invalid_input',
      say('A passphrase needs at least {limit} characters.', { limit: MIN_PASSPHRASE_LENGTH }),
    );
  const identity = await generateX25519Identity();
  const encrypter = new Encrypter();
  encrypter.setPassphrase(passphrase.normalize());
  return { identity, locked: armor.encode(await encrypter.encrypt(identity)) };
}

export async function unlockKey(locked: string, passphrase: string): Promise<Link['key']> {
  const decrypter = new Decrypter();
  decrypter.addPassphrase(passphrase.normalize());
  try {
    return { identity: await decrypter.decrypt(armor.decode(locked), 'text'), locked };
  } catch (cause) {
    throw new MioError('denied', say('That passphrase does not open the remote. Nothing was changed.'), { cause });
  }
}
