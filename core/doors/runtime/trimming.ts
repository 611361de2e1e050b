// V8 grows its heap under a burst of work, by 100 MB and more, and shrinks it only during further work.
import { performance } from 'node:perf_hooks';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { Machine } from '../../base/system/machine.ts';
import { libc } from '../../supervision/jobs/launch/libc.ts';

const LOOK_EVERY_MS = 5000;
const WORTHWHILE_BYTES = 8 << 20;

/** The collection takes some tens of milliseconds, which nobody should wait for. */
const IDLE_SHARE = 0.05;

/** glibc keeps what threads have freed, and they end some seconds after the work. */
const RELEASES = 3;

const heapBytes = () => getHeapStatistics().total_physical_size;

function collectAndShrink(): void {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  // Under changed flags V8 refuses its cached code, and threads start slowly.
  setFlagsFromString('--no-expose-gc');
  collect({ type: 'major', execution: 'sync', flavor: 'last-resort' });
}

/** Gives memory back once the process has come to rest. Returns how to stop. */
export function trimWhenIdle({ programs }: Machine): () => void {
  let trimmed = heapBytes();
  let releasesLeft = 0;
  let before = performance.eventLoopUtilization();
  const timer = setInterval(() => {
    const isIdle = performance.eventLoopUtilization(before).utilization < IDLE_SHARE;
    if (isIdle && heapBytes() > trimmed + WORTHWHILE_BYTES) {
      collectAndShrink();
      trimmed = heapBytes();
      releasesLeft = RELEASES;
    }
    if (isIdle && releasesLeft-- > 0) libc(programs)?.releaseFreedMemory(0);
    before = performance.eventLoopUtilization();
  }, LOOK_EVERY_MS);
  return () => clearInterval(timer);
}
