import { AlarmClock } from 'lucide-react';
import type { ReactNode } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import { useScope } from '../../data/projects.ts';
import { together, useQuery } from '../../data/query.ts';
import { hrefOf, navigate } from '../../data/route.ts';
import { Button } from '../../ui/button.tsx';
import { Card, CardRow, Column } from '../../ui/layout.tsx';
import { useGrowingLimit } from '../../ui/more.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Badge, Meta, Time } from '../../ui/status.tsx';
import { deliveryNames, t } from './words.ts';

const TONES = { pending: 'warn', sent: 'accent', delivered: 'good', withdrawn: 'plain' } as const;

export function AgentMessages(): ReactNode {
  const scope = useScope();
  const [limit, moreRow] = useGrowingLimit(50, 1000);
  const query = together(
    useQuery('wakes.inbox', { ...scope, includeEnded: true, limit }, ['wakes', 'events'], { keep: true }),
    useQuery('wakes.list', { ...scope, limit: 1 }, ['wakes']),
  );
  return (
    <Loaded query={query}>
      {([{ messages }, { cost }]) =>
        messages.length === 0 ? (
          <Empty icon={AlarmClock} title={t.noMessages} hint={t.noMessagesHint}>
            <Button label={t.seeHosts} onPress={() => navigate('hosts')} />
          </Empty>
        ) : (
          <Column width="wide">
            <p className="muted">{t.cost(cost.wakes, cost.tokens.input + cost.tokens.output)}</p>
            <Card>
              {messages.map(({ id, text, host, status, reason, sourceId, timestamp }) => (
                <CardRow
                  key={id}
                  title={<span className="clamp">{text}</span>}
                  href={reason === 'test' ? undefined : hrefOf('processes', sourceId)}
                  hint={<Meta parts={[host && hostLabel(host), <Time key="at" at={timestamp} />]} />}
                >
                  <Badge tone={TONES[status]} label={deliveryNames[status]} />
                </CardRow>
              ))}
              {moreRow(messages.length)}
            </Card>
          </Column>
        )
      }
    </Loaded>
  );
}
