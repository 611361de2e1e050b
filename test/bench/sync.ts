// Syncing 20,000 turns, and many tombstones.
import { addTombstones } from '../../core/base/tombstones/tombstones.ts';
import { judge } from './measure.ts';
import { measureSync, sync, TURNS, withPair } from './syncing.ts';

function measureTombstones(count) {
  return withPair(async (laptop, server) => {
    const ids = Array.from({ length: count }, (_, n) => `turn_${n.toString(16).padStart(16, '0')}`);
    addTombstones(
      laptop.machine,
      ids.map((id) => ({ type: 'record', id, at: Date.now() })),
    );
    await laptop.invoke('sync.status');
    const sent = await sync(`${count} tombstones: send`, laptop);
    return sent.seconds + (await sync(`${count} tombstones: receive`, server)).seconds;
  });
}

await measureSync(TURNS);
const few = await measureTombstones(10_000);
judge('Eight times the tombstones cost', (await measureTombstones(80_000)) / few, 8, ' times');
