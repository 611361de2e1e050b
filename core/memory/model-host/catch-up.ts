import type { Mio } from '../../base/store/mio.ts';
import { embedRecords } from '../meaning/embed-records.ts';
import type { Embed } from '../model/vector.ts';
import { matchSayingsByMeaning } from '../rules/by-meaning.ts';

/** Work that needs the model. It runs after every change to turns or notes, so it must be quick when nothing is new. */
type Step = (mio: Mio, embed: Embed) => Promise<void>;

const STEPS: Step[] = [embedRecords, matchSayingsByMeaning];

export async function catchUp(mio: Mio, embed: Embed): Promise<void> {
  for (const step of STEPS) await step(mio, embed);
}
