import type { StartService } from '../../base/operations/service.ts';
import { matchOldProjects, unmatchedProjects } from './project-names.ts';

/** While history is still being read, a second project of the same name may yet turn up. */
const QUIET_MS = 5000;

/** Gives imported records to their real projects as the observer comes upon those. */
export const startOldProjectMatching: StartService = ({ mio, changes }) => {
  let timer: NodeJS.Timeout | undefined;

  function match(): void {
    timer = undefined;
    try {
      matchOldProjects(mio, null);
    } catch (error) {
      mio.log.error('Matching old project names failed', error);
    }
  }

  function schedule(): void {
    if (unmatchedProjects(mio.store).length > 0) timer ??= setTimeout(match, QUIET_MS);
  }

  schedule();
  const unsubscribe = changes.subscribe((topics) => {
    if (timer && topics.includes('turns')) timer.refresh();
    if (topics.includes('projects')) schedule();
  });
  return {
    dispose() {
      unsubscribe();
      clearTimeout(timer);
    },
  };
};
