import { Forward } from 'lucide-react';
import type { ReactNode } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { Handoff } from '../../../core/contract/wakes.ts';
import { call } from '../../data/bridge.ts';
import { hrefOf } from '../../data/route.ts';
import { Button } from '../../ui/button.tsx';
import { confirmFirst } from '../../ui/dialog.tsx';
import { Code } from '../../ui/layout.tsx';
import { Meta, StatusIcon, Time } from '../../ui/status.tsx';
import { Folded } from '../../ui/text.tsx';
import { toast } from '../../ui/toast.tsx';
import { handoffStates, t } from './words.ts';

export function TakeBack({ id, variant }: { id: string; variant?: 'quiet' }): ReactNode {
  const cancel = () => call('handoffs.cancel', { id }).then(() => toast(handoffStates.cancelled));
  const ask = () => confirmFirst(t.takeBackTitle, t.takeBackHint, t.takeBack, cancel);
  return <Button label={t.takeBack} variant={variant} onPress={ask} />;
}

/** An entry of the timeline, in the session that gave the work or in the one that received it. */
export function HandoffView({ handoff, isReceived }: { handoff: Handoff; isReceived: boolean }): ReactNode {
  const { id, status, text, takenAt, createdAt } = handoff;
  const other = isReceived ? handoff.fromSessionId : handoff.toSessionId;
  const link = other && (
    <a className="link" href={hrefOf('sessions', other)}>
      {t.openOther}
    </a>
  );
  return (
    <li>
      <StatusIcon tone="accent" icon={Forward} label={t.handOff} />
      <div className="handoff">
        <div className="row wrap">
          <Meta
            parts={[
              isReceived ? t.handedFrom(hostLabel(handoff.fromHost)) : t.handedTo(hostLabel(handoff.toHost)),
              !isReceived && handoffStates[status],
              <Time key="at" at={(isReceived && takenAt) || createdAt} />,
              link,
            ]}
          />
          {status === 'pending' && <TakeBack id={id} variant="quiet" />}
        </div>
        <Folded text={text}>
          <Code>{text}</Code>
        </Folded>
      </div>
    </li>
  );
}
