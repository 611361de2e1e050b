import type { App, Dialog } from 'electron';
import type { Machine } from '../core/base/system/machine.ts';
import { runsFromPassingPath } from '../core/base/system/macos.ts';
import type { Words } from './words.ts';

/** Hosts need a path that lasts. True when the app has moved, and is about to start again from there. */
export function offerMoveToApplications(machine: Machine, app: App, dialog: Dialog, words: Words): boolean {
  if (!runsFromPassingPath(machine)) return false;
  const choice = dialog.showMessageBoxSync({
    type: 'question',
    message: words.moveQuestion,
    detail: words.moveDetail,
    buttons: [words.move, words.cancel],
    cancelId: 1,
  });
  return choice === 0 && app.moveToApplicationsFolder();
}
