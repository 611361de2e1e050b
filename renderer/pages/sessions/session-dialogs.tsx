import { type ReactNode, useState } from 'react';
import { HOST_LABELS, HOST_NAMES, type HostName } from '../../../core/contract/host-names.ts';
import type { Session } from '../../../core/contract/turns.ts';
import { call } from '../../data/bridge.ts';
import { useQuery } from '../../data/query.ts';
import { common } from '../../language/common.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { Diff } from '../../ui/diff.tsx';
import { optionsOf, SelectField, TextField } from '../../ui/fields.tsx';
import { Code } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Notice } from '../../ui/status.tsx';
import { toast } from '../../ui/toast.tsx';
import { useHosts } from '../hosts/status.ts';
import { t } from './words.ts';

/** A handoff reaches a host through Mio's hook or server. */
export function UnconnectedNotice({ host }: { host: HostName }): ReactNode {
  const status = useHosts().data?.hosts.find((other) => other.host === host);
  return status?.installed === false && <Notice tone="warn">{t.notConnected(status.label)}</Notice>;
}

export function HandoffDialog({ session }: { session: Session }): ReactNode {
  const other = useHosts().data?.hosts.find(({ host, installed }) => installed && host !== session.host);
  const [chosen, setChosen] = useState<HostName>();
  const [note, setNote] = useState('');
  const to = chosen ?? other?.host ?? HOST_NAMES[0];
  const input = { to, session: session.id, note: note || undefined };
  const preview = useQuery('handoffs.create', { ...input, dryRun: true }, [], { keep: true });

  async function handOff(): Promise<void> {
    const { id } = await call('handoffs.create', input);
    toast(t.handedOff(HOST_LABELS[to]), () => call('handoffs.cancel', { id }));
  }

  return (
    <FormDialog wide title={t.handOffTitle} description={t.handOffHint} submitLabel={t.handOff} onSubmit={handOff}>
      <SelectField label={t.to} options={optionsOf(HOST_NAMES, HOST_LABELS)} value={to} onChange={setChosen} />
      <UnconnectedNotice host={to} />
      <TextField
        label={t.note}
        name="note"
        problem={preview.data?.warning && t.noteCut}
        rows={2}
        placeholder={common.optional}
        autoFocus
        value={note}
        onChange={setNote}
      />
      <Loaded query={preview}>{({ text }) => <Code>{text}</Code>}</Loaded>
    </FormDialog>
  );
}

const fileOf = (patch: string) =>
  /^\+\+\+ b\/(.+)$/m.exec(patch)?.[1] ?? /^diff --git (?:a\/(.+) b\/)?/.exec(patch)?.[1] ?? '';

export function ChangesDialog({ session }: { session: Session }): ReactNode {
  const [ref, setRef] = useState<string>();
  const { data, error } = useQuery('insights.diff', { sessionId: session.id, ref: ref?.trim() || undefined }, [], {
    keep: true,
  });
  const patches = data?.patch.split(/^(?=diff --git )/m).filter(Boolean);
  return (
    <FormDialog wide title={t.changesTitle}>
      <TextField label={t.against} mono problem={error?.message} value={ref ?? data?.ref ?? ''} onChange={setRef} />
      {patches?.length === 0 && <p className="muted">{t.noChanges}</p>}
      {patches?.map((patch) => (
        <Diff key={patch} title={fileOf(patch)} patch={patch} />
      ))}
      {data?.truncated && <Notice>{t.truncated}</Notice>}
    </FormDialog>
  );
}
