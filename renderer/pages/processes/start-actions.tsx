import { Eye, Plus, Repeat, Target } from 'lucide-react';
import type { Action } from '../../ui/actions.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { DriveDialog } from './drive-dialog.tsx';
import { JobDialog } from './job-dialog.tsx';
import { WatchDialog } from './watch-dialog.tsx';
import { t } from './words.ts';

export function newJobAction(): Action {
  return { label: t.newJob, icon: Plus, keys: 'n', run: () => openDialog(<JobDialog />) };
}

export function startActions(): Action[] {
  return [
    newJobAction(),
    { label: t.newWatch, icon: Eye, keys: 'w', run: () => openDialog(<WatchDialog />) },
    { label: t.newLoop, icon: Repeat, run: () => openDialog(<DriveDialog kind="loop" />) },
    { label: t.newGoal, icon: Target, run: () => openDialog(<DriveDialog kind="goal" />) },
  ];
}
