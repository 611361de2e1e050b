// The first reading of a 500 MB history.
import { measureBackfill } from './histories.ts';
import { judge } from './measure.ts';

const { baseline, read } = await measureBackfill(500, 3);
judge('Time against the baseline', read.seconds / baseline.seconds, 3, 'x');
judge('Peak RSS', read.rss, 200, ' MB');
judge('Database', read.database, 100, ' MB');
