// How the first reading grows with ten times the history.
import { measureBackfill } from './histories.ts';
import { judge, show } from './measure.ts';

const { read: small } = await measureBackfill(500, 3);
const { read: large } = await measureBackfill(5000, 1);
judge('Time against 500 MB', large.seconds / small.seconds, 12, 'x');
judge('Peak RSS against 500 MB', large.rss / small.rss, 1.3, 'x');
show('Database', `${large.database.toFixed(0)} MB`);
