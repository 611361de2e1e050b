// How a sync grows with ten times the turns.
import { judge } from './measure.ts';
import { measureSync, TURNS } from './syncing.ts';

const small = await measureSync(TURNS);
judge('CPU time of the first sync, against 20,000 turns', (await measureSync(10 * TURNS)) / small, 12, 'x');
