import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Note, SearchResult } from '../../../core/contract/memory.ts';
import { call } from '../../data/bridge.ts';
import { useProjects, useScope } from '../../data/projects.ts';
import { navigate } from '../../data/route.ts';
import { common } from '../../language/common.ts';
import type { Action } from '../../ui/actions.tsx';
import { FormDialog, NotDone, openDialog } from '../../ui/dialog.tsx';
import { Checkbox, ifEdited, type Options, SelectField, TextField, useForm } from '../../ui/fields.tsx';
import { projectOptions } from '../../ui/project-filter.tsx';
import { toast } from '../../ui/toast.tsx';
import { t } from './words.ts';

const KINDS = ['note', 'rule', 'decision', 'preference', 'context', 'problem'];

/** A comma inside braces belongs to a glob, as in `*.{ts,tsx}`. */
const splitList = (text: string) =>
  text
    .split(/[,，](?![^{]*})/)
    .map((word) => word.trim())
    .filter(Boolean);

const splitLines = (text: string) => text.split('\n').filter((line) => line.trim());

const placeOf = (project: string) => (project ? { project } : { scope: 'global' as const });

const usePlaces = (): Options => [['', t.everyProject], ...projectOptions(useProjects())];

type Arrival = Pick<Note, 'pinned' | 'paths' | 'cues'>;

/** A successor inherits the old note's pin, files and cues. Here the form showed them, so it has the last word. */
async function dropInherited(saved: Note, { pinned, paths, cues }: Arrival): Promise<void> {
  const ids = [saved.id];
  if (saved.pinned && !pinned) await call('memory.pin', { ids, pinned });
  const ifEmpty = (list: string[]) => (list.length === 0 ? list : undefined);
  await call('memory.edit', { ids, paths: ifEmpty(paths), cues: ifEmpty(cues) });
}

/** Adds a note, edits `note`, or with `supersede` records its successor. */
export function NoteDialog({ note, supersede }: { note?: Note; supersede?: boolean }): ReactNode {
  const scope = useScope();
  const places = usePlaces();
  const [isGone, setGone] = useState(false);
  const editing = note !== undefined && !supersede && !isGone;
  const [values, field, edited] = useForm({
    content: note?.content ?? '',
    kind: note?.kind ?? 'note',
    tags: note?.tags.join(', ') ?? '',
    paths: note?.paths.join(', ') ?? '',
    cues: note?.cues.join('\n') ?? '',
    project: (note ? note.projectId : scope.project) ?? '',
    pinned: note?.pinned ?? false,
  });

  async function save(): Promise<unknown> {
    if (editing) {
      const lists = {
        tags: ifEdited(edited.tags, splitList),
        paths: ifEdited(edited.paths, splitList),
        cues: ifEdited(edited.cues, splitLines),
      };
      const changes = await call('memory.edit', {
        ids: [note.id],
        content: edited.content,
        kind: edited.kind,
        ...lists,
      });
      if (changes.notFound.length > 0) {
        setGone(true);
        throw new NotDone(t.forgottenMeanwhile);
      }
      return changes.redacted && toast(t.savedWithoutSecret);
    }
    const { content, kind, project, pinned } = values;
    const lists = { tags: splitList(values.tags), paths: splitList(values.paths), cues: splitLines(values.cues) };
    const fields = { content, kind, ...lists };
    const saved = await call('memory.record', {
      ...fields,
      ...placeOf(project),
      pinned,
      supersedes: supersede ? note?.id : undefined,
    });
    if (supersede && !saved.duplicate) await dropInherited(saved, { pinned, ...lists });
    toast(saved.redacted ? t.savedWithoutSecret : saved.duplicate ? t.alreadyKnown : t.saved);
    return navigate('memory', saved.id);
  }

  return (
    <FormDialog
      wide
      title={editing ? t.editNote : supersede ? t.supersedeNote : t.newNote}
      description={supersede ? t.supersedeHint : undefined}
      disabled={!values.content.trim()}
      onSubmit={save}
    >
      <TextField label={t.content} rows={5} placeholder={t.contentExample} autoFocus {...field('content')} />
      <div className="fields">
        {!editing && <SelectField label={common.project} options={places} {...field('project')} />}
        <TextField label={t.kind} suggestions={KINDS} required {...field('kind')} />
        <TextField label={t.tags} placeholder={t.commas} {...field('tags')} />
      </div>
      <TextField label={t.paths} mono placeholder="src/billing/**" hint={t.pathsHint} {...field('paths')} />
      <TextField label={t.cues} rows={3} hint={t.cuesHint} {...field('cues')} />
      {!editing && <Checkbox label={t.pin} hint={t.pinHint} {...field('pinned')} />}
    </FormDialog>
  );
}

export type ListedNote = Pick<SearchResult, 'id' | 'tags'> &
  Partial<Pick<Note, 'projectId' | 'pinned' | 'archived' | 'repository' | 'supersededBy'>>;

export const idsOf = (notes: { id: string }[]): string[] => notes.map(({ id }) => id);
const NO_CHOICE = 'none';

export function MoveDialog({ notes }: { notes: ListedNote[] }): ReactNode {
  const places = usePlaces();
  const origins = Map.groupBy(notes, ({ projectId }) => projectId ?? '');
  const start = origins.size === 1 ? (notes[0]?.projectId ?? '') : NO_CHOICE;
  const [project, setProject] = useState(start);

  async function moveBack(): Promise<void> {
    for (const [origin, own] of origins) await call('memory.move', { ids: idsOf(own), ...placeOf(origin) });
  }

  async function move(): Promise<void> {
    const moved = await call('memory.move', { ids: idsOf(notes), ...placeOf(project) });
    toast(t.moved(moved.notes.length, places.find(([id]) => id === project)?.[1] ?? ''), moveBack);
  }

  const options: Options = start === NO_CHOICE ? [[NO_CHOICE, common.browse], ...places] : places;
  return (
    <FormDialog
      title={t.moveTitle(notes.length)}
      submitLabel={t.moveLabel}
      disabled={project === start}
      onSubmit={move}
    >
      <SelectField label={common.project} options={options} value={project} onChange={setProject} />
    </FormDialog>
  );
}

export function TagDialog({ notes }: { notes: ListedNote[] }): ReactNode {
  const [tags, setTags] = useState('');

  async function add(): Promise<void> {
    const tagged = (await call('memory.edit', { ids: idsOf(notes), addTags: splitList(tags) })).notes;
    const before = new Map(notes.map((note) => [note.id, note.tags ?? []]));
    async function untag(): Promise<void> {
      for (const { id, tags: now } of tagged) {
        await call('memory.edit', { ids: [id], removeTags: now.filter((tag) => !before.get(id)?.includes(tag)) });
      }
    }
    toast(t.tagged(tagged.length), untag);
  }

  return (
    <FormDialog title={t.tagTitle(notes.length)} submitLabel={common.add} onSubmit={add}>
      <TextField
        label={t.tags}
        placeholder={t.commas}
        name="addTags"
        required
        autoFocus
        value={tags}
        onChange={setTags}
      />
    </FormDialog>
  );
}

export function newNoteAction(): Action {
  return { label: t.newNote, icon: Plus, keys: 'n', run: () => openDialog(<NoteDialog />) };
}
