import { FileInput, GraduationCap } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { type HostName, hostLabel } from '../../../core/contract/host-names.ts';
import { call } from '../../data/bridge.ts';
import { useScope } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { formatNumber } from '../../language/format.ts';
import type { Action } from '../../ui/actions.tsx';
import { FormDialog, openDialog } from '../../ui/dialog.tsx';
import { Diff } from '../../ui/diff.tsx';
import { SelectField } from '../../ui/fields.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Notice } from '../../ui/status.tsx';
import { toast } from '../../ui/toast.tsx';
import { t } from './learned-words.ts';

function LearnDialog(): ReactNode {
  const scope = useScope();
  const query = useQuery('learn.backlog', scope, []);
  const [chosen, setChosen] = useState<HostName>();
  const [progress, setProgress] = useState('');
  const isOpen = useRef(true);
  const host = chosen ?? query.data?.hosts[0];
  const batches = query.data?.batches ?? 0;
  useEffect(() => {
    isOpen.current = true;
    return () => {
      isOpen.current = false;
    };
  }, []);

  async function learn(): Promise<void> {
    let added = 0;
    try {
      for (let done = 0; host && done < batches && isOpen.current; done++) {
        setProgress(t.progress(done + 1, batches));
        added += (await call('learn.run', { ...scope, host })).result?.added.length ?? 0;
      }
      toast(t.learnedCount(added));
    } finally {
      setProgress('');
      query.reload();
    }
  }

  return (
    <FormDialog
      title={t.learnTitle}
      description={t.learnHint}
      submitLabel={t.send}
      disabled={!host || batches === 0}
      onSubmit={learn}
    >
      <Loaded query={query}>
        {({ hosts, messages, tokens }) => (
          <>
            {host ? (
              <SelectField
                label={t.agent}
                options={hosts.map((name) => [name, hostLabel(name)])}
                value={host}
                onChange={setChosen}
              />
            ) : (
              <Notice tone="warn">{t.noHost}</Notice>
            )}
            <p role="status">
              {progress || (messages > 0 ? t.backlog(messages, formatNumber(tokens)) : t.nothingLeft)}
            </p>
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}

export const learnAction = (): Action => ({
  label: t.learn,
  icon: GraduationCap,
  run: () => openDialog(<LearnDialog />),
});

function PromoteDialog({ id }: { id: string }): ReactNode {
  const preview = useQuery('learn.promote', { id, dryRun: true }, []);
  async function promote(): Promise<void> {
    await call('learn.promote', { id });
    toast(t.promoted);
  }
  return (
    <FormDialog
      wide
      title={t.promoteTitle}
      description={t.promoteHint}
      submitLabel={t.add}
      disabled={!preview.data?.diff}
      onSubmit={promote}
    >
      <Loaded query={preview}>
        {({ path, diff }) => (diff ? <Diff title={path} patch={diff} /> : <p>{t.alreadyThere(path)}</p>)}
      </Loaded>
    </FormDialog>
  );
}

export const promoteAction = (id: string): Action => ({
  label: t.promote,
  icon: FileInput,
  run: () => openDialog(<PromoteDialog id={id} />),
});
