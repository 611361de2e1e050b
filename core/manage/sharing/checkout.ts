import type { Call } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { checkoutsOf } from '../../memory/repository-notes/follow.ts';

/** The caller's own checkout of the project if they are in one, else its main one. */
export function checkoutFor(call: Call, project: string | undefined): string {
  const place = scopedProject(call, { project });
  if (!place) throw new MioError('invalid_input', say('Choose a project.'));
  const roots = checkoutsOf(call.mio, place);
  const root = roots.find((folder) => folder === place.root) ?? roots[0];
  if (root) return root;
  throw new MioError(
    'not_found',
    say('The project {name} has no git repository on this machine.', { name: place.name }),
  );
}
