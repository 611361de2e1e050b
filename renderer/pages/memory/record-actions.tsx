import { Archive, ArchiveRestore, FolderInput, Pin, PinOff, Tag, Trash2 } from 'lucide-react';
import { call } from '../../data/bridge.ts';
import { common } from '../../language/common.ts';
import type { Action } from '../../ui/actions.tsx';
import { confirmFirst, openDialog } from '../../ui/dialog.tsx';
import { toast, toastFailure } from '../../ui/toast.tsx';
import { MoveDialog, TagDialog } from './note-dialogs.tsx';
import { shareAction } from './sharing.tsx';
import { t } from './words.ts';

/** Told when records leave the list, so that the selection can go to a neighbour. */
export type OnLeave = (ids: string[]) => void;

async function setArchived(ids: string[], archived: boolean, onLeave: OnLeave): Promise<void> {
  const { notes } = await call(archived ? 'memory.archive' : 'memory.restore', { ids });
  const changed = notes.map(({ id }) => id);
  if (changed.length === 0) return;
  onLeave(changed);
  const undo = () => call(archived ? 'memory.restore' : 'memory.archive', { ids: changed });
  toast((archived ? t.archivedCount : t.restoredCount)(changed.length), undo);
}

interface Listed {
  id: string;
  projectId?: string | null;
  pinned?: boolean;
  archived?: boolean;
  repository?: boolean;
}

/** What can be done to one note or to many. */
export function noteActions(notes: Listed[], onLeave: OnLeave): Action[] {
  if (notes.length === 0) return [];
  const ids = notes.map(({ id }) => id);
  const pinned = notes.every((note) => note.pinned);
  const archived = notes.every((note) => note.archived);
  const forAny: Action[] = [
    {
      label: pinned ? t.unpin : t.pin,
      icon: pinned ? PinOff : Pin,
      keys: 'p',
      run: () => call('memory.pin', { ids, pinned: !pinned }),
    },
    {
      label: archived ? t.restore : t.archive,
      icon: archived ? ArchiveRestore : Archive,
      keys: 'a',
      run: () => setArchived(ids, !archived, onLeave),
    },
  ];
  if (notes.some((note) => note.repository)) return forAny;
  return [
    ...forAny,
    { label: t.move, icon: FolderInput, keys: 'm', run: () => openDialog(<MoveDialog ids={ids} />) },
    { label: t.addTags, icon: Tag, keys: 't', run: () => openDialog(<TagDialog ids={ids} />) },
    shareAction(notes),
  ];
}

export function forgetAction(ids: string[], onLeave: OnLeave, title = t.forgetTitle(ids.length)): Action {
  async function forget(): Promise<void> {
    const { archived, unreached } = await call('data.forget', { ids });
    if (archived.length > 0) toast(t.outdatedArchived(archived.length));
    for (const problem of unreached) toastFailure(new Error(problem));
    onLeave(ids);
  }
  const run = () => confirmFirst(title, t.forgetHint, common.forget, forget);
  return { label: t.forget, icon: Trash2, danger: true, keys: 'backspace', run };
}
