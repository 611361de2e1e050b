import type { ReactNode } from 'react';
import { word } from '../../core/contract/message.ts';
import { useAtom } from '../data/atom.ts';
import { connection, desktop } from '../data/bridge.ts';
import { wordings } from '../language/language.ts';
import { HowToApprove, useOwnRequest } from '../ui/approval.tsx';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/status.tsx';
import { t } from './words.ts';

export function ConnectionBanner(): ReactNode {
  const { state, reason } = useAtom(connection);
  const stopped = desktop ? t.stopped : `${t.stopped} ${t.startInTerminal}`;
  const request = useOwnRequest();
  return (
    <div className="banner" role="status">
      {request && <HowToApprove request={request} />}
      {state === 'restarting' && (
        <Notice tone="warn">
          {t.restarting} {reason && word(reason, wordings())}
        </Notice>
      )}
      {(state === 'stopped' || state === 'frozen') && (
        <Notice
          tone="bad"
          action={
            desktop && (
              <Button label={state === 'frozen' ? t.restart : t.start} onPress={() => desktop?.startRuntime()} />
            )
          }
        >
          {reason ? word(reason, wordings()) : stopped}
        </Notice>
      )}
    </div>
  );
}
