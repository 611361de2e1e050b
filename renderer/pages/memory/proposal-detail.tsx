import { Check, Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Lesson } from '../../../core/contract/learning.ts';
import { call } from '../../data/bridge.ts';
import { common } from '../../language/common.ts';
import { ActionBar } from '../../ui/actions.tsx';
import { FormDialog, openDialog } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Column, DetailBar } from '../../ui/layout.tsx';
import { Notice } from '../../ui/status.tsx';
import { Prose } from '../../ui/text.tsx';
import { toast } from '../../ui/toast.tsx';
import { EvidenceSection } from './evidence.tsx';
import { t } from './learned-words.ts';
import { dismissAction, type OnLeave } from './record-actions.tsx';

function EditDialog({ text, onAccept }: { text: string; onAccept(text: string): unknown }): ReactNode {
  const [content, setContent] = useState(text);
  return (
    <FormDialog
      title={t.editAndAccept}
      submitLabel={t.accept}
      disabled={!content.trim()}
      onSubmit={() => onAccept(content)}
    >
      <TextField label={t.rule} name="content" rows={3} autoFocus value={content} onChange={setContent} />
    </FormDialog>
  );
}

export function ProposalDetail({ proposal, onLeave }: { proposal: Lesson; onLeave: OnLeave }): ReactNode {
  const { id } = proposal;

  async function accept(content?: string): Promise<void> {
    await call('learn.accept', { id, content });
    onLeave([id]);
    toast(t.accepted);
  }

  return (
    <>
      <DetailBar title={t.proposal}>
        <ActionBar
          shown={3}
          primary
          actions={[
            { label: t.accept, icon: Check, keys: 'y', run: () => accept() },
            {
              label: common.edit,
              icon: Pencil,
              keys: 'e',
              run: () => openDialog(<EditDialog text={proposal.content} onAccept={accept} />),
            },
            dismissAction(id, onLeave),
          ]}
        />
      </DetailBar>
      <Column>
        <Notice>{t.proposalHint}</Notice>
        <Prose text={proposal.content} />
        <EvidenceSection evidence={proposal.evidence} />
      </Column>
    </>
  );
}
