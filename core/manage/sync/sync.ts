import { setTimeout } from 'node:timers/promises';
import { syncKeptOut } from '../../base/kept-out/copy.ts';
import { reportFailure } from '../../base/operations/failure.ts';
import type { Mio } from '../../base/store/mio.ts';
import { codeOf, MioError } from '../../contract/errors.ts';
import { encoded, say } from '../../contract/message.ts';
import { resumeForgetting } from '../data/forgetting.ts';
import { Files, remoteFiles } from './files.ts';
import { gitRunner } from './git.ts';
import { compareAll, doubtRemote, knownFiles, readState, resetLedger, updateState } from './ledger.ts';
import { gitVariables, isCopied, type Link, newIdentity, readLink, writeLink } from './link.ts';
import { alone } from './lock.ts';
import { lockedKeyOf } from './manifest.ts';
import { receiveFirst, receiveRecords } from './receive.ts';
import { termsOf } from './records.ts';
import { Repository, type Tip } from './repository.ts';
import type { Asker, Round, Tally } from './round.ts';
import { send } from './send.ts';

const ATTEMPTS = 10;
const RETRY_MS = 300;

function ownLink({ store, machine }: Mio): Link {
  const found = readLink(machine);
  if (!found) throw new MioError('not_found', say('Sync is not set up. Run "mio sync init REMOTE".'));
  const link = isCopied(machine, found) ? { ...found, ...newIdentity(machine) } : found;
  const ledgerId = readState(store)?.link_id;
  // A copy goes on from where its original was, with the changes to its exclusions that it has yet to send.
  if (ledgerId !== found.id) resetLedger(store, link.id);
  else if (link !== found) updateState(store, { link_id: link.id });
  if (link !== found) writeLink(machine, link);
  return link;
}

async function checkKey({ repository, link }: Round, tip: Tip): Promise<void> {
  if (!tip.commit || (await lockedKeyOf(repository, tip)) === (link.key?.locked ?? null)) return;
  throw new MioError(
    'denied',
    say(
      'The remote\'s encryption is not what this machine has the key for, so nothing was synced. Run "mio sync init" again.',
    ),
  );
}

async function receive(round: Round, tip: Tip): Promise<void> {
  const { store } = round.mio;
  const files = remoteFiles(tip.entries);
  const present = new Set(files.map(({ oid }) => oid));
  if (!knownFiles(store).isSubsetOf(present)) doubtRemote(store);

  function unread(isFirst: boolean) {
    const known = knownFiles(store);
    const wanted = files.filter(({ oid, kind }) => !known.has(oid) && (kind === 'first') === isFirst);
    return [...new Map(wanted.map((file) => [file.oid, file])).values()];
  }

  await receiveFirst(round, unread(true));
  const terms = termsOf(store);
  if (readState(store)?.terms !== terms) compareAll(store, terms);
  await receiveRecords(round, unread(false));
}

/** What is sent is made anew after each receiving, so nothing goes out that another machine has forgotten. */
async function exchange(round: Round): Promise<void> {
  const { mio, repository, signal } = round;
  syncKeptOut(mio);
  await resumeForgetting(mio);
  for (let attempt = 1; ; attempt++) {
    const tip = await repository.fetch();
    await checkKey(round, tip);
    await receive(round, tip);
    if (await send(round, tip)) break;
    if (attempt === ATTEMPTS)
      throw new MioError(
        'conflict',
        say('Other machines kept pushing to the remote first. Nothing is lost; try again.'),
      );
    await setTimeout(Math.random() * RETRY_MS * attempt, undefined, { signal });
  }
  if (readState(mio.store)?.must_sweep) await repository.sweep();
  updateState(mio.store, { must_sweep: 0, synced_at: Math.round(mio.machine.now()), problem: null });
}

export function syncOnce(asker: Asker): Promise<Tally> {
  const { mio, signal } = asker;
  return alone(asker, async () => {
    const link = ownLink(mio);
    const tally = { sent: 0, received: 0, forgotten: 0 };
    let repository: Repository | undefined;
    try {
      const git = gitRunner({ ...mio.machine.env, ...link.env, ...asker.env }, signal);
      repository = new Repository(mio.machine, git, link.remote);
      await exchange({ ...asker, link, repository, files: new Files(repository, link, mio.machine.now), tally });
    } catch (error) {
      if (signal.aborted) throw error;
      if (codeOf(error) === 'io') await repository?.discardIfDamaged();
      updateState(mio.store, { problem: encoded(reportFailure(mio, error).said) });
      throw error;
    }
    const env = { ...link.env, ...gitVariables(asker.env) };
    if (JSON.stringify(env) !== JSON.stringify(link.env)) writeLink(mio.machine, { ...link, env });
    return tally;
  });
}
