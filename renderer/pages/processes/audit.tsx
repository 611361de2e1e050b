import { ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import { useScope } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { hrefOf, navigate } from '../../data/route.ts';
import { Button } from '../../ui/button.tsx';
import { Card, CardRow, Column } from '../../ui/layout.tsx';
import { useGrowingLimit } from '../../ui/more.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Meta, StatusIcon, Time } from '../../ui/status.tsx';
import { spelledOut } from './request-detail.tsx';
import { requestStatus } from './status.ts';
import { decisionNames, t } from './words.ts';

export function Audit(): ReactNode {
  const [limit, moreRow] = useGrowingLimit(100, 10_000);
  const query = useQuery('audit.list', { ...useScope(), limit }, ['approvals', 'jobs'], { keep: true });
  return (
    <Loaded query={query}>
      {({ entries }) =>
        entries.length === 0 ? (
          <Empty icon={ScrollText} title={t.noCommands} hint={t.noCommandsHint}>
            <Button label={t.commandRules} onPress={() => navigate('settings', 'commands')} />
          </Empty>
        ) : (
          <Column width="wide">
            <Card>
              {entries.map((entry) => (
                <CardRow
                  key={entry.id}
                  icon={<StatusIcon {...requestStatus(entry)} />}
                  title={<code className="clamp">{spelledOut(entry.command)}</code>}
                  href={hrefOf('processes', entry.id)}
                  hint={
                    <Meta
                      parts={[
                        decisionNames[entry.decision],
                        entry.host && hostLabel(entry.host),
                        entry.cwd,
                        entry.reason,
                      ]}
                    />
                  }
                >
                  <Time at={entry.requestedAt} />
                </CardRow>
              ))}
              {moreRow(entries.length)}
            </Card>
          </Column>
        )
      }
    </Loaded>
  );
}
