import type { ReactNode } from 'react';
import { CHECK_DEFAULTS, type Watch } from '../../../core/contract/watches.ts';
import { useScope } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { navigate } from '../../data/route.ts';
import { toggled } from '../../data/settings.ts';
import { common } from '../../language/common.ts';
import { formatDateTime } from '../../language/format.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { Checkbox, optionsOf, PathField, SelectField, TextField, useForm } from '../../ui/fields.tsx';
import { alreadyThere, FolderField, PatternField, SampleField, useDefaultFolder } from './form-parts.tsx';
import { formWords } from './form-words.ts';
import { isLooking } from './status.ts';
import { createWatch, formOf, updateWatch } from './watch-form.ts';
import { t } from './words.ts';

function MembersField({ value, onChange }: { value: string[]; onChange(ids: string[]): unknown }): ReactNode {
  const scope = useScope();
  const jobs = useQuery('jobs.list', { ...scope, running: true }, ['jobs']).data?.jobs ?? [];
  const watches = useQuery('watches.list', scope, ['watches']).data?.watches ?? [];
  const candidates = [...jobs, ...watches.filter(isLooking)];
  return (
    <fieldset className="field" name="members" aria-label={t.members}>
      <legend>{t.members}</legend>
      {candidates.length === 0 && <p className="muted">{formWords.noMembers}</p>}
      {candidates.map(({ id, name }) => (
        <Checkbox
          key={id}
          label={name}
          value={value.includes(id)}
          onChange={(on) => onChange(toggled(value, id, on))}
        />
      ))}
    </fieldset>
  );
}

/** Starts a watch, or edits `watch`. */
export function WatchDialog({ watch }: { watch?: Watch }): ReactNode {
  const { project } = useScope();
  const [form, field, edited] = useForm(formOf(watch, useDefaultFolder()));
  const { kind, sample } = form;
  const hasOutput = kind === 'file' || kind === 'check';

  async function save(): Promise<void> {
    if (watch) return updateWatch(watch.id, edited);
    const { id, name, existing, deadlineAt } = await createWatch(form, project);
    if (!existing) return navigate('processes', id);
    const deadline = deadlineAt ? ` ${formWords.itsDeadline(formatDateTime(deadlineAt))}` : '';
    throw alreadyThere(id, formWords.watchExists(name) + deadline);
  }

  return (
    <FormDialog
      wide
      title={watch ? formWords.editWatch : t.newWatch}
      submitLabel={watch ? common.save : formWords.start}
      onSubmit={save}
    >
      <div className="fields">
        {!watch && (
          <SelectField
            label={formWords.watchKind}
            options={optionsOf(['file', 'check', 'group', 'deadline'], formWords)}
            {...field('kind')}
          />
        )}
        <TextField
          label={common.name}
          placeholder={watch ? '' : common.optional}
          required={watch !== undefined}
          {...field('name')}
        />
        <TextField
          label={formWords.deadlineField}
          placeholder="30m, 2h, 1d"
          required={kind === 'deadline'}
          {...field('deadline')}
        />
      </div>
      {kind === 'file' && !watch && (
        <>
          <PathField
            kind="file"
            label={formWords.path}
            placeholder={formWords.pathHint}
            required
            autoFocus
            {...field('target')}
            name="path"
          />
          <Checkbox label={formWords.fromStart} {...field('fromStart')} />
        </>
      )}
      {kind === 'check' && (
        <>
          <TextField
            label={common.command}
            mono
            required
            placeholder="gh pr checks"
            {...field('target')}
            name="command"
          />
          {!watch && <FolderField {...field('cwd')} />}
          <div className="fields">
            <TextField
              label={formWords.interval}
              type="number"
              placeholder={`${CHECK_DEFAULTS.intervalSeconds}`}
              {...field('intervalSeconds')}
            />
            <TextField
              label={formWords.checkTimeout}
              type="number"
              placeholder={`${CHECK_DEFAULTS.timeoutSeconds}`}
              {...field('timeoutSeconds')}
            />
            <TextField label={formWords.failCodes} placeholder={common.optional} {...field('failCodes')} />
          </div>
        </>
      )}
      {kind === 'group' && !watch && (
        <div className="fields">
          <MembersField {...field('members')} />
          <SelectField label={formWords.until} options={optionsOf(['all', 'any'], formWords)} {...field('until')} />
        </div>
      )}
      {hasOutput && (
        <>
          <div className="fields">
            <PatternField label={formWords.ok} sample={sample} {...field('ok')} />
            <PatternField label={formWords.fail} sample={sample} {...field('fail')} />
          </div>
          <SampleField {...field('sample')} />
          <div className="fields">
            <TextField
              label={formWords.silence}
              type="number"
              placeholder={common.optional}
              {...field('silenceMinutes')}
              name="silenceSeconds"
              unit={60}
            />
            <SelectField
              label={formWords.stalls}
              options={optionsOf(['off', 'shadow', 'active'], formWords)}
              {...field('semanticMode')}
            />
          </div>
        </>
      )}
    </FormDialog>
  );
}
