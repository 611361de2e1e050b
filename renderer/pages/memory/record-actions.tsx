import { Archive, ArchiveRestore, FolderInput, Pin, PinOff, Tag, Trash2, X } from 'lucide-react';
import { call } from '../../data/bridge.ts';
import { common } from '../../language/common.ts';
import type { Action, Actions } from '../../ui/actions.tsx';
import { confirmFirst, openDialog } from '../../ui/dialog.tsx';
import { toast, toastFailure } from '../../ui/toast.tsx';
import { t as learned } from './learned-words.ts';
import { idsOf, type ListedNote, MoveDialog, TagDialog } from './note-dialogs.tsx';
import { shareAction } from './sharing.tsx';
import { t } from './words.ts';

/** Told when records leave the list, so that the selection can go to a neighbour. */
export type OnLeave = (ids: string[]) => void;

async function setArchived(ids: string[], archived: boolean, onLeave: OnLeave): Promise<void> {
  const { notes } = await call(archived ? 'memory.archive' : 'memory.restore', { ids });
  const changed = idsOf(notes);
  if (changed.length === 0) return;
  onLeave(changed);
  const undo = () => call(archived ? 'memory.restore' : 'memory.archive', { ids: changed });
  toast((archived ? t.archivedCount : t.restoredCount)(changed.length), undo);
}

async function setPinned(ids: string[], pinned: boolean): Promise<void> {
  const changed = idsOf((await call('memory.pin', { ids, pinned })).notes);
  if (changed.length === 0) return;
  const undo = () => call('memory.pin', { ids: changed, pinned: !pinned });
  toast((pinned ? t.pinnedCount : t.unpinnedCount)(changed.length), undo);
}

/** What can be done to one note or to many. */
export function noteActions(notes: ListedNote[], onLeave: OnLeave): Actions {
  if (notes.length === 0) return [];
  const ids = idsOf(notes);
  const current = notes.filter((note) => !note.supersededBy);
  const pinned = current.every((note) => note.pinned);
  const archived = notes.every((note) => note.archived);
  const forAny: Actions = [
    current.length > 0 && {
      label: pinned ? t.unpin : t.pin,
      icon: pinned ? PinOff : Pin,
      keys: 'p',
      run: () => setPinned(idsOf(current), !pinned),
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
    { label: t.move, icon: FolderInput, keys: 'm', run: () => openDialog(<MoveDialog notes={notes} />) },
    { label: t.addTags, icon: Tag, keys: 't', run: () => openDialog(<TagDialog notes={notes} />) },
    shareAction(notes),
  ];
}

/** For a proposal or a pitfall. */
export function dismissAction(id: string, onLeave: OnLeave): Action {
  async function dismiss(): Promise<void> {
    await call('learn.dismiss', { id });
    onLeave([id]);
    toast(learned.dismissed, () => call('learn.dismiss', { id, dismissed: false }));
  }
  return { label: common.dismiss, icon: X, keys: 'd', run: dismiss };
}

export function forgetAction(ids: string[], onLeave: OnLeave, title = t.forgetTitle(ids.length), more = ''): Action {
  async function forget(): Promise<void> {
    const { archived, unreached } = await call('data.forget', { ids });
    if (archived.length > 0) toast(t.outdatedArchived(archived.length));
    for (const problem of unreached) toastFailure(new Error(problem));
    onLeave(ids);
  }
  const run = () => confirmFirst(title, `${t.forgetHint} ${more}`.trim(), common.forget, forget);
  return { label: t.forget, icon: Trash2, danger: true, keys: 'backspace', run };
}
