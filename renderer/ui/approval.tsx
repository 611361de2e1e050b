import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CommandRequest } from '../../core/contract/approvals.ts';
import { desktop } from '../data/bridge.ts';
import { useQuery } from '../data/query.ts';
import { defineWords } from '../language/language.ts';
import { Button } from './button.tsx';
import { Notice } from './status.tsx';
import { copyText } from './toast.tsx';

const t = defineWords({
  waits: ['This waits for your approval.', '此操作正在等待你的批准。'],
  elsewhere: [
    'A browser cannot approve, since an agent could use one too. Approve in Mio’s app, or run this at a terminal:',
    '浏览器中无法批准，因为智能体也能使用浏览器。请在 Mio 应用中批准，或在终端中运行：',
  ],
  copy: ['Copy the approving command', '复制批准命令'],
});

/** The latest request from a browser's pages that waits for approval. The app's own never wait. */
export function useOwnRequest(): CommandRequest | undefined {
  const { data } = useQuery('approvals.list', desktop ? null : {}, ['approvals']);
  return data?.approvals.findLast(({ door }) => door === 'dashboard');
}

/** How to approve a request from a browser. */
export function HowToApprove({ request: { id, door } }: { request: CommandRequest }): ReactNode {
  const command = `mio approvals approve ${id}`;
  return (
    <Notice tone="warn" action={<Button label={t.copy} icon={Copy} iconOnly onPress={() => copyText(command)} />}>
      {door === 'dashboard' && `${t.waits} `}
      {t.elsewhere}
      {'\n'}
      <code>{command}</code>
    </Notice>
  );
}
