import { tombstoneBytes } from '../../base/tombstones/tombstones.ts';
import { choicesToSend, markChoicesSent } from './choices.ts';
import { type RemoteFile, remoteFiles } from './files.ts';
import { forgottenToSend, markOnRemote } from './forgetting.ts';
import { markRead, markRemoved, readState, unqueuePlaces, updateState } from './ledger.ts';
import { addManifest } from './manifest.ts';
import { Outbox } from './outbox.ts';
import type { Tip } from './repository.ts';
import type { Round } from './round.ts';
import { WITH_NOTES } from './tables.ts';
import { isCluttered, tidy } from './tidy.ts';

const PLACES_PER_WRITE = 10_000;

/** One push, which the remote takes whole or not at all. False when another machine came first. */
export async function send(round: Round, tip: Tip): Promise<boolean> {
  const { mio, repository, files, link } = round;
  const { store, machine } = mio;
  const present = remoteFiles(tip.entries);
  const sendsAllAgain = isCluttered(present);
  const forgottenBytes = tombstoneBytes(machine);
  const forgotten = forgottenToSend(mio, sendsAllAgain);
  const choices = choicesToSend(store, sendsAllAgain);
  const firstLines = [...choices, ...forgotten.map((row) => ({ table: 'forgotten', row }))];
  const mustTidy = sendsAllAgain || firstLines.length > 0;
  const { removed, added } = mustTidy ? await tidy(round, present) : { removed: [] as RemoteFile[], added: [] };

  const order = present.reduce((last, file) => Math.max(last, file.order), 0) + 1;
  const outbox = new Outbox(round);
  added.push(...(await files.write('first', order, firstLines)));
  added.push(...(await files.write('turns', order, outbox.lines('turns'))));
  added.push(...(await files.write('notes', order, outbox.lines(...WITH_NOTES))));

  // A restore meanwhile has taken away notes that only the removed files may hold.
  if (readState(store)?.terms === null) return false;
  if (added.length + removed.length > 0 || !tip.commit) {
    const gone = new Set(removed.map(({ name }) => name));
    const kept = tip.commit
      ? tip.entries.filter(({ name }) => !gone.has(name))
      : [await addManifest(repository, link.key)];
    if (mustTidy) updateState(store, { must_sweep: 1 });
    // The versions that leave must outlast a power cut here.
    mio.sync();
    round.progress({ message: 'Pushing' });
    if (!(await repository.push(tip, [...kept, ...added]))) return false;
  }

  await markOnRemote(store, forgotten);
  for (let start = 0; start < outbox.places.length; start += PLACES_PER_WRITE)
    store.write([], () => unqueuePlaces(store, outbox.places.slice(start, start + PLACES_PER_WRITE)));
  store.write([], () => {
    for (const file of removed) markRemoved(store, file);
    for (const file of added) markRead(store, file);
    markChoicesSent(store, choices);
    updateState(store, { forgotten_bytes: forgottenBytes });
  });
  round.tally.sent += outbox.records;
  return true;
}
