import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Note } from '../../../core/contract/memory.ts';
import { call } from '../../data/bridge.ts';
import { useQuery } from '../../data/query.ts';
import { Button } from '../../ui/button.tsx';
import { closeDialog, FormDialog, openDialog } from '../../ui/dialog.tsx';
import { Card, CardRow } from '../../ui/layout.tsx';
import { t } from './words.ts';

function useNotesWithSecrets(): Note[] {
  return useQuery('memory.secrets', {}, ['memory']).data?.notes ?? [];
}

function SecretsDialog(): ReactNode {
  const notes = useNotesWithSecrets();

  async function decide(operation: 'memory.redact' | 'memory.keepSecrets', id: string): Promise<void> {
    await call(operation, { ids: [id] });
    if (notes.length === 1) closeDialog();
  }

  return (
    <FormDialog wide title={t.reviewSecrets} description={t.secretsHint}>
      <Card>
        {notes.map(({ id, content, project }) => (
          <CardRow key={id} title={content} hint={project ?? t.global}>
            <Button label={t.keepSecret} onPress={() => decide('memory.keepSecrets', id)} />
            <Button label={t.redactNote} onPress={() => decide('memory.redact', id)} />
          </CardRow>
        ))}
      </Card>
    </FormDialog>
  );
}

/** Shows only while an older note waits for the user's decision. */
export function NotesWithSecrets(): ReactNode {
  if (useNotesWithSecrets().length === 0) return null;
  return <Button label={t.reviewSecrets} icon={KeyRound} onPress={() => openDialog(<SecretsDialog />)} />;
}
