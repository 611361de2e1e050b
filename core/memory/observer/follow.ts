import { syncKeptOut } from '../../base/kept-out/copy.ts';
import { refreshProjects } from '../../base/projects/refresh.ts';
import type { ChangeFeed } from '../../base/store/changes.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Env } from '../../base/system/machine.ts';
import { Follower, type FollowerOptions } from './follower.ts';
import { readRules } from './rules.ts';

export interface Following {
  /** An environment may reveal a host's folders. */
  lookIn(env: Env): void;
  stop(): Promise<void>;
}

/** Follows transcripts for as long as, and as far as, the settings allow. */
export function follow(mio: Mio, changes: ChangeFeed, options: FollowerOptions): Following {
  let follower: Follower | undefined;
  let closing: Promise<unknown> | undefined;
  let filterId: string | undefined;

  function close(): void {
    closing = Promise.all([closing, follower?.close()]);
    follower = undefined;
  }

  function obeySettings(): void {
    const rules = readRules(mio);
    if (rules.paused || (options.inBackground && !rules.observing)) close();
    else if (!follower) follower = new Follower(mio, options);
    else {
      follower.findPlaces();
      // A pause can begin and end between two looks at the settings, and what it held back is still unread.
      follower.sweep(rules.filterId !== filterId);
    }
    filterId = rules.filterId;
  }

  const unsubscribe = changes.subscribe((topics) => {
    if (topics.includes('settings')) obeySettings();
    else if (topics.includes('hosts')) follower?.findPlaces();
    if (topics.includes('bookmarks')) follower?.sweep(true);
  });
  try {
    syncKeptOut(mio);
    refreshProjects(mio);
  } catch (error) {
    // A full disk must not keep the runtime from starting, and each reading tries the first again.
    mio.log.error('Preparing to follow transcripts failed', error);
  }
  obeySettings();
  return {
    lookIn: (env) => follower?.findPlaces(env),
    async stop() {
      unsubscribe();
      close();
      await closing;
    },
  };
}
