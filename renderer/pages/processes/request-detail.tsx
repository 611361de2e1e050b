import { Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { type CommandRequest, READ_PURPOSE } from '../../../core/contract/approvals.ts';
import { hostLabel } from '../../../core/contract/host-names.ts';
import { INPUT_PURPOSE } from '../../../core/contract/terminals.ts';
import { call, desktop } from '../../data/bridge.ts';
import { common } from '../../language/common.ts';
import { formatDateTime } from '../../language/format.ts';
import { wordFor } from '../../language/language.ts';
import { ActionButton } from '../../ui/actions.tsx';
import { HowToApprove } from '../../ui/approval.tsx';
import { Code, Column, DetailBar, Facts } from '../../ui/layout.tsx';
import { Badge, Notice } from '../../ui/status.tsx';
import { requestStatus } from './status.ts';
import { purposeNames, t } from './words.ts';

export function requestTitle({ host, door, purpose }: CommandRequest): string {
  const wish =
    purpose === READ_PURPOSE ? t.wantsToRead : purpose.startsWith(INPUT_PURPOSE) ? t.wantsToType : t.wantsToRun;
  if (host) return wish(hostLabel(host));
  if (door === 'window' || door === 'runtime') return wish('Mio');
  return wish(door === 'dashboard' ? t.theBrowser : t.anAgent);
}

/** Control and direction characters could make a command look like another, so they are spelled out. */
export function spelledOut(command: string): string {
  return command.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
}

/** Approving has no shortcut: a key meant for something else must never run a command. */
export function RequestDetail({ request }: { request: CommandRequest }): ReactNode {
  const pending = request.decision === 'pending';
  const answer = (approve: boolean) => () => call('approvals.answer', { id: request.id, approve });
  return (
    <>
      <DetailBar title={requestTitle(request)} badge={!pending && <Badge {...requestStatus(request)} />} />
      <Column>
        <Code>{spelledOut(request.command)}</Code>
        {pending && request.purpose === READ_PURPOSE && <Notice>{t.readScope}</Notice>}
        {request.reason && <Notice>{request.reason}</Notice>}
        <Facts
          facts={[
            [common.folder, <code key="folder">{spelledOut(request.cwd)}</code>],
            [t.purpose, wordFor(purposeNames, request.purpose)],
            [t.asked, formatDateTime(request.requestedAt)],
          ]}
        />
        {pending && !desktop && request.door !== 'dashboard' && <HowToApprove request={request} />}
        {pending && (
          <div className="row">
            {desktop && (
              <ActionButton variant="primary" action={{ label: t.approve, icon: Check, run: answer(true) }} />
            )}
            <ActionButton action={{ label: t.reject, icon: X, run: answer(false) }} />
          </div>
        )}
      </Column>
    </>
  );
}
