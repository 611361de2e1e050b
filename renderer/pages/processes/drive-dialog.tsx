import type { ReactNode } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import { call } from '../../data/bridge.ts';
import { useScope } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { navigate } from '../../data/route.ts';
import { common } from '../../language/common.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { type Options, SelectField, TextField, useForm } from '../../ui/fields.tsx';
import { Notice } from '../../ui/status.tsx';
import { optionalNumber, optionalText } from './form-parts.tsx';
import { formWords } from './form-words.ts';
import { t } from './words.ts';

export function DriveDialog({ kind }: { kind: 'loop' | 'goal' }): ReactNode {
  const board = useQuery('board.get', useScope(), ['sessions']).data;
  const [values, field] = useForm({
    session: '',
    text: '',
    minutes: '10',
    most: kind === 'loop' ? '50' : '30',
    check: '',
  });
  const sessions: Options = (board?.sessions ?? []).map(({ sessionId, host, project, title }) => [
    sessionId,
    [hostLabel(host), project, title].filter(Boolean).join(' · '),
  ]);
  // Without a choice, a session is taken only when it is the only one: the list's order changes as agents work.
  const session = values.session || (sessions.length === 1 && sessions[0]?.[0]) || '';

  async function start(): Promise<void> {
    const { text, minutes, check } = values;
    const most = optionalNumber(values.most);
    const { id } = await (kind === 'loop'
      ? call('loops.start', { session, prompt: text, intervalSeconds: Number(minutes) * 60, maxRuns: most })
      : call('goals.start', { session, objective: text, check: optionalText(check), maxTurns: most }));
    navigate('processes', id);
  }

  return (
    <FormDialog
      title={kind === 'loop' ? t.newLoop : t.newGoal}
      description={formWords[`${kind}Hint`]}
      submitLabel={formWords.start}
      disabled={!session}
      onSubmit={start}
    >
      {board && sessions.length === 0 ? (
        <Notice tone="warn">{formWords.noSessions}</Notice>
      ) : (
        <SelectField
          label={common.session}
          options={session ? sessions : [['', common.browse], ...sessions]}
          {...field('session')}
          value={session}
        />
      )}
      <TextField
        label={kind === 'loop' ? formWords.prompt : t.objective}
        rows={3}
        required
        autoFocus
        {...field('text')}
        name={kind === 'loop' ? 'prompt' : 'objective'}
      />
      {kind === 'goal' && <TextField label={formWords.goalCheck} mono placeholder="npm test" {...field('check')} />}
      <div className="fields">
        {kind === 'loop' && (
          <TextField
            label={formWords.everyMinutes}
            type="number"
            required
            {...field('minutes')}
            name="intervalSeconds"
            unit={60}
          />
        )}
        <TextField
          label={kind === 'loop' ? formWords.maxRuns : formWords.maxTurns}
          type="number"
          {...field('most')}
          name={kind === 'loop' ? 'maxRuns' : 'maxTurns'}
        />
      </div>
    </FormDialog>
  );
}
