// V8 grows its heap under a burst of work, by 100 MB and more, and shrinks it only during further work.
import { performance } from 'node:perf_hooks';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const LOOK_EVERY_MS = 5000;
const WORTHWHILE_BYTES = 8 << 20;

/** The collection takes some tens of milliseconds, which nobody should wait for. */
const IDLE_SHARE = 0.05;

const heapBytes = () => getHeapStatistics().total_physical_size;

function collectAndShrink(): void {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  // Under changed flags V8 refuses its cached code, and threads start slowly.
  setFlagsFromString('--no-expose-gc');
  collect({ type: 'major', execution: 'sync', flavor: 'last-resort' });
}

/** Gives memory back once the process has come to rest. Returns how to stop. */
export function trimWhenIdle(): () => void {
  let trimmed = heapBytes();
  let before = performance.eventLoopUtilization();
  const timer = setInterval(() => {
    const { utilization } = performance.eventLoopUtilization(before);
    if (utilization < IDLE_SHARE && heapBytes() > trimmed + WORTHWHILE_BYTES) {
      collectAndShrink();
      trimmed = heapBytes();
    }
    before = performance.eventLoopUtilization();
  }, LOOK_EVERY_MS);
  return () => clearInterval(timer);
}
