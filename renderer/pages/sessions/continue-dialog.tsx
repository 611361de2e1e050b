import { type ReactNode, useState } from 'react';
import { HOST_LABELS, HOST_NAMES, type HostName, toHostName } from '../../../core/contract/host-names.ts';
import type { Session } from '../../../core/contract/turns.ts';
import { call } from '../../data/bridge.ts';
import { useQuery } from '../../data/query.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { optionsOf, SelectField } from '../../ui/fields.tsx';
import { Code } from '../../ui/layout.tsx';
import { Notice } from '../../ui/status.tsx';
import { copyText } from '../../ui/toast.tsx';
import { UnconnectedNotice } from './session-dialogs.tsx';
import { t } from './words.ts';

export function ContinueDialog({ session }: { session: Session }): ReactNode {
  const [host, setHost] = useState<HostName>(toHostName(session.host) ?? HOST_NAMES[0]);
  const input = { session: session.id, in: host };
  const { data, error } = useQuery('sessions.continue', { ...input, dryRun: true }, []);
  const handsOff = data?.how === 'handoff';
  return (
    <FormDialog
      wide
      title={t.continueTitle}
      description={t.continueHint}
      submitLabel={handsOff ? t.handOffAndCopy : t.copyCommand}
      disabled={!data}
      onSubmit={async () => copyText((await call('sessions.continue', input)).line)}
    >
      <SelectField label={t.continueIn} options={optionsOf(HOST_NAMES, HOST_LABELS)} value={host} onChange={setHost} />
      {handsOff && <UnconnectedNotice host={host} />}
      {error && <Notice>{error.message}</Notice>}
      {data && <p className="muted">{handsOff ? t.opensNew(HOST_LABELS[host]) : t.reopens(HOST_LABELS[host])}</p>}
      {data && <Code>{data.line}</Code>}
      {data?.isOpen && !handsOff && <Notice>{t.stillOpen}</Notice>}
    </FormDialog>
  );
}
