import type { ReactNode } from 'react';
import { call } from '../../data/bridge.ts';
import { navigate } from '../../data/route.ts';
import { common } from '../../language/common.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { Checkbox, TextField, useForm } from '../../ui/fields.tsx';
import {
  alreadyThere,
  FolderField,
  lastFolder,
  optionalNumber,
  optionalText,
  PatternField,
  SampleField,
  useDefaultFolder,
} from './form-parts.tsx';
import { formWords } from './form-words.ts';
import { t } from './words.ts';

export function JobDialog(): ReactNode {
  const cwd = useDefaultFolder();
  const [values, field] = useForm({
    command: '',
    cwd,
    name: '',
    match: '',
    sample: '',
    minutes: '',
    restart: false,
    tty: false,
  });

  async function start(): Promise<void> {
    const { id, name, existing } = await call('jobs.start', {
      command: values.command,
      cwd: values.cwd.trim(),
      name: optionalText(values.name),
      match: values.match || undefined,
      timeoutSeconds: optionalNumber(values.minutes, 60),
      restartOnFailure: values.restart,
      tty: values.tty,
    });
    if (existing) throw alreadyThere(id, formWords.jobExists(name));
    lastFolder.set(values.cwd.trim());
    navigate('processes', id);
  }

  return (
    <FormDialog wide title={t.newJob} description={formWords.jobHint} submitLabel={formWords.start} onSubmit={start}>
      <TextField label={common.command} mono required autoFocus placeholder="npm run dev" {...field('command')} />
      <FolderField {...field('cwd')} />
      <div className="fields">
        <TextField label={common.name} placeholder={common.optional} {...field('name')} />
        <TextField
          label={formWords.timeoutMinutes}
          type="number"
          placeholder={common.never}
          {...field('minutes')}
          name="timeoutSeconds"
          unit={60}
        />
      </div>
      <div className="fields">
        <PatternField label={formWords.match} sample={values.sample} {...field('match')} />
        <SampleField {...field('sample')} />
      </div>
      <Checkbox label={formWords.restartOnFailure} {...field('restart')} />
      <Checkbox label={formWords.tty} {...field('tty')} />
    </FormDialog>
  );
}
