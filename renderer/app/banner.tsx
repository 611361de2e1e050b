import type { ReactNode } from 'react';
import { word } from '../../core/contract/message.ts';
import { useAtom } from '../data/atom.ts';
import { connection, desktop } from '../data/bridge.ts';
import { wordings } from '../language/language.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/status.tsx';
import { t } from './words.ts';

export function ConnectionBanner(): ReactNode {
  const { state, reason } = useAtom(connection);
  const stopped = desktop ? t.stopped : `${t.stopped} ${t.startInTerminal}`;
  return (
    <div className="banner" role="status">
      {state === 'restarting' && <Notice tone="warn">{t.restarting}</Notice>}
      {state === 'stopped' && (
        <Notice tone="bad" action={desktop && <Button label={t.start} onPress={() => desktop?.startRuntime()} />}>
          {reason ? word(reason, wordings()) : stopped}
        </Notice>
      )}
    </div>
  );
}
