import { readTombstones } from '../../base/tombstones/tombstones.ts';
import { MioError } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import { BRANCH, isFolder, prepareFolder, remoteOf } from './folder-remote.ts';
import { gitRunner } from './git.ts';
import { resetLedger, updateState } from './ledger.ts';
import { gitVariables, type Link, newIdentity, writeLink } from './link.ts';
import { alone } from './lock.ts';
import { addManifest, lockedKeyOf, newKey, unlockKey } from './manifest.ts';
import { Repository } from './repository.ts';
import type { Asker } from './round.ts';

type Passphrase = string | null | undefined;

function requireChoice(remote: string, passphrase: Passphrase, advice: Message): void {
  if (passphrase === undefined && !isFolder(remote))
    throw new MioError('usage', say('Your memory would leave this machine unencrypted. {advice}', { advice }));
}

async function keyToJoin(remote: string, locked: string | null, passphrase: Passphrase): Promise<Link['key']> {
  if (locked && passphrase) return unlockKey(locked, passphrase);
  if (locked)
    throw new MioError('denied', say('The remote is encrypted, and needs its passphrase. Nothing was changed.'));
  if (passphrase) {
    throw new MioError(
      'conflict',
      say(
        'The remote is in use without encryption. Join it without a passphrase, or delete its branch {branch} first.',
        { branch: BRANCH },
      ),
    );
  }
  requireChoice(
    remote,
    passphrase,
    say('The remote is in use without a passphrase: to join it, say that you want none.'),
  );
  return null;
}

/** Of two machines that begin at once, one founds the remote and the other joins it. */
async function foundOrJoin(repository: Repository, remote: string, passphrase: Passphrase): Promise<Link['key']> {
  let tip = await repository.fetch();
  if (!tip.commit) {
    requireChoice(remote, passphrase, say('Give a passphrase, or say that you want none.'));
    const key = passphrase ? await newKey(passphrase) : null;
    if (await repository.push(tip, [await addManifest(repository, key)])) return key;
    tip = await repository.fetch();
  }
  return keyToJoin(remote, await lockedKeyOf(repository, tip), passphrase);
}

/** A failure leaves an earlier link as it was. */
export function linkTo(
  asker: Asker,
  cwd: string,
  { passphrase, name, ...input }: ParsedInput<'sync.init'>,
): Promise<void> {
  const { store, machine } = asker.mio;
  const remote = remoteOf(input.remote, cwd, machine.home);
  const git = gitRunner({ ...machine.env, ...asker.env }, asker.signal);
  return alone(asker, async () => {
    if (isFolder(remote)) await prepareFolder(git, remote);
    const repository = new Repository(machine, git, remote);
    repository.discard();
    const key = await foundOrJoin(repository, remote, passphrase).catch((error) => {
      repository.discard();
      throw error;
    });
    const forgottenBefore = readTombstones(machine).all.length;
    const link = { ...newIdentity(machine, name), remote, key, forgottenBefore, env: gitVariables(asker.env) };
    writeLink(machine, link);
    resetLedger(store, link.id);
    // A branch that was deleted to begin anew has left its files behind, perhaps unencrypted.
    updateState(store, { must_sweep: 1 });
  });
}
