import type { ReactNode } from 'react';
import type { Note } from '../../../core/contract/memory.ts';
import type { SyncLink } from '../../../core/contract/sync.ts';
import { call } from '../../data/bridge.ts';
import { useProjects } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { setListed, useSettings } from '../../data/settings.ts';
import { formatDateTime } from '../../language/format.ts';
import { Button } from '../../ui/button.tsx';
import { confirmFirst, FormDialog, openDialog } from '../../ui/dialog.tsx';
import { Checkbox, TextField, useForm } from '../../ui/fields.tsx';
import { Card, CardRow, FirstRows, Section } from '../../ui/layout.tsx';
import { Notice } from '../../ui/status.tsx';
import { toast } from '../../ui/toast.tsx';
import { SwitchRow } from './rows.tsx';
import { t } from './sync-words.ts';

function SetUpDialog(): ReactNode {
  const [{ remote, name, encrypts, passphrase, again }, field] = useForm({
    remote: '',
    name: '',
    encrypts: true,
    passphrase: '',
    again: '',
  });
  const differs = encrypts && passphrase !== again;
  const setUp = () =>
    call('sync.init', { remote, name: name.trim() || undefined, passphrase: encrypts ? passphrase : null });

  return (
    <FormDialog title={t.setUp} submitLabel={t.setUp} disabled={differs} onSubmit={setUp}>
      <TextField
        label={t.remote}
        hint={t.remoteHint}
        placeholder="me@server:mio.git"
        mono
        required
        autoFocus
        {...field('remote')}
      />
      <TextField label={t.name} hint={t.nameHint} {...field('name')} />
      <Checkbox label={t.encrypt} {...field('encrypts')} />
      {encrypts ? (
        <>
          <TextField type="password" label={t.passphrase} hint={t.passphraseHint} required {...field('passphrase')} />
          <TextField
            type="password"
            label={t.again}
            problem={again && differs ? t.differ : undefined}
            required
            {...field('again')}
          />
        </>
      ) : (
        <Notice tone="warn">{t.readable}</Notice>
      )}
    </FormDialog>
  );
}

async function syncNow(): Promise<void> {
  const { sent, received } = await call('sync.run', {});
  toast(t.synced(sent, received));
}

function Remote({ link: { remote, encrypted, syncedAt, pending } }: { link: SyncLink }): ReactNode {
  const turnOff = () => confirmFirst(t.turnOffTitle, t.turnOffHint, t.turnOff, () => call('sync.off', {}));
  return (
    <Card>
      <CardRow title={<code>{remote}</code>} hint={encrypted ? t.encrypted : t.unencrypted}>
        <Button label={t.turnOff} onPress={turnOff} />
      </CardRow>
      <CardRow
        title={syncedAt ? t.lastSynced(formatDateTime(syncedAt)) : t.never}
        hint={pending > 0 ? t.waiting(pending) : t.nothingWaits}
      >
        <Button label={t.syncNow} onPress={syncNow} />
      </CardRow>
    </Card>
  );
}

function Conflict({ note: { id, content, otherTexts = [] } }: { note: Note }): ReactNode {
  return (
    <Card>
      {[content, ...otherTexts].map((text, index) => (
        <CardRow key={text} title={<span className="verbatim">{text}</span>}>
          <Button
            label={t.keep}
            fullLabel={`${t.keep}: ${text}`}
            onPress={() => call('sync.keep', { id, text: index + 1 })}
          />
        </CardRow>
      ))}
    </Card>
  );
}

export function Conflicts({ notes }: { notes: Note[] }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <Section title={t.conflicts} hint={t.conflictsHint}>
      {notes.map((note) => (
        <Conflict key={note.id} note={note} />
      ))}
    </Section>
  );
}

function Machines({ link: { machine, machines } }: { link: SyncLink }): ReactNode {
  return (
    <Section title={t.machines}>
      <Card>
        <CardRow title={machine} hint={t.thisMachine} />
        {machines.map(({ name, writtenAt }) => (
          <CardRow key={name} title={name} hint={t.lastWrote(formatDateTime(writtenAt))} />
        ))}
      </Card>
    </Section>
  );
}

/** Shown while sync is off too, so that a project can be kept off before anything is sent. */
function SyncedProjects(): ReactNode {
  const { unsyncedProjects } = useSettings();
  const rows = useProjects().map(({ id, name, roots }) => (
    <SwitchRow
      key={id}
      label={name}
      hint={roots[0]}
      value={!unsyncedProjects.includes(id)}
      onChange={(on) => setListed('unsyncedProjects', id, !on)}
    />
  ));
  if (rows.length === 0) return null;
  return (
    <Section title={t.projects} hint={t.projectsHint}>
      <Card>
        <FirstRows rows={rows} />
      </Card>
    </Section>
  );
}

export function Sync(): ReactNode {
  const { data, error } = useQuery('sync.status', {}, ['sync', 'memory', 'turns']);
  if (!data && !error) return null;
  const { link = null, conflicts = [] } = data ?? {};
  const problems = [error?.message, link?.problem, ...(link?.damaged ?? [])].filter(Boolean);
  return (
    <>
      <Section title={t.title} hint={t.hint}>
        {problems.map((problem) => (
          <Notice key={problem} tone="warn">
            {problem}
          </Notice>
        ))}
        {link ? (
          <Remote link={link} />
        ) : (
          <Card>
            <CardRow title={t.isOff} hint={t.offHint}>
              <Button label={`${t.setUp}…`} onPress={() => openDialog(<SetUpDialog />)} />
            </CardRow>
          </Card>
        )}
      </Section>
      <Conflicts notes={conflicts} />
      {link && <Machines link={link} />}
      <SyncedProjects />
    </>
  );
}
