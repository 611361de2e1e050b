import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Note } from '../../../core/contract/memory.ts';
import { call } from '../../data/bridge.ts';
import { useProjects, useScope } from '../../data/projects.ts';
import { navigate } from '../../data/route.ts';
import { common } from '../../language/common.ts';
import type { Action } from '../../ui/actions.tsx';
import { FormDialog, openDialog } from '../../ui/dialog.tsx';
import { Checkbox, ifEdited, SelectField, TextField, useForm } from '../../ui/fields.tsx';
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

function PlaceField(props: { value: string; onChange(value: string): unknown }): ReactNode {
  const projects = projectOptions(useProjects());
  return <SelectField label={common.project} options={[['', t.everyProject], ...projects]} {...props} />;
}

/** Adds a note, edits `note`, or with `supersede` records its successor. */
export function NoteDialog({ note, supersede }: { note?: Note; supersede?: boolean }): ReactNode {
  const scope = useScope();
  const editing = note !== undefined && !supersede;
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
      return changes.redacted && toast(t.savedWithoutSecret);
    }
    const { content, kind, project, pinned } = values;
    const lists = { tags: splitList(values.tags), paths: splitList(values.paths), cues: splitLines(values.cues) };
    const fields = { content, kind, ...lists };
    const saved = await call('memory.record', { ...fields, ...placeOf(project), pinned, supersedes: note?.id });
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
        {!editing && <PlaceField {...field('project')} />}
        <TextField label={t.kind} suggestions={KINDS} required {...field('kind')} />
        <TextField label={t.tags} placeholder={t.commas} {...field('tags')} />
      </div>
      <TextField label={t.paths} mono placeholder="src/billing/**" hint={t.pathsHint} {...field('paths')} />
      <TextField label={t.cues} rows={3} hint={t.cuesHint} {...field('cues')} />
      {!editing && <Checkbox label={t.pin} hint={t.pinHint} {...field('pinned')} />}
    </FormDialog>
  );
}

export function MoveDialog({ ids }: { ids: string[] }): ReactNode {
  const [project, setProject] = useState('');
  const move = () => call('memory.move', { ids, ...placeOf(project) });
  return (
    <FormDialog title={t.moveTitle(ids.length)} submitLabel={t.moveLabel} onSubmit={move}>
      <PlaceField value={project} onChange={setProject} />
    </FormDialog>
  );
}

export function TagDialog({ ids }: { ids: string[] }): ReactNode {
  const [tags, setTags] = useState('');
  const add = () => call('memory.edit', { ids, addTags: splitList(tags) });
  return (
    <FormDialog title={t.tagTitle(ids.length)} submitLabel={common.add} onSubmit={add}>
      <TextField label={t.tags} placeholder={t.commas} required autoFocus value={tags} onChange={setTags} />
    </FormDialog>
  );
}

export function newNoteAction(): Action {
  return { label: t.newNote, icon: Plus, keys: 'n', run: () => openDialog(<NoteDialog />) };
}
