import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { HostStatus } from '../../../core/contract/hosts.ts';
import { navigate, useSelected } from '../../data/route.ts';
import { pageNames } from '../../language/common.ts';
import { Button } from '../../ui/button.tsx';
import { HostMark } from '../../ui/host-mark.tsx';
import { Page, Split } from '../../ui/layout.tsx';
import { List, ROW_HEIGHT, RowContent } from '../../ui/list.tsx';
import { Gone, Loaded } from '../../ui/states.tsx';
import { StatusIcon } from '../../ui/status.tsx';
import { HostDetail } from './host-detail.tsx';
import { hostStatus, useHosts } from './status.ts';
import { stateNames, t } from './words.ts';

const isMissing = ({ state }: HostStatus) => state === 'not-found';

function Hosts({ hosts }: { hosts: HostStatus[] }): ReactNode {
  const items = hosts.map((host) => ({ ...host, id: host.host })).sort((a, b) => +isMissing(a) - +isMissing(b));
  const selected = useSelected('hosts', items[0]?.id);
  const host = items.find(({ id }) => id === selected);
  const list = (
    <List
      label={pageNames.hosts}
      items={items}
      selected={selected}
      onSelect={(id) => navigate('hosts', id)}
      rowHeight={ROW_HEIGHT}
      heading={(item) => (isMissing(item) ? t.others : t.found)}
    >
      {(item) => (
        <RowContent
          icon={<HostMark host={item.host} />}
          title={item.label}
          end={!isMissing(item) && <StatusIcon {...hostStatus(item)} />}
        >
          {stateNames[item.state]}
        </RowContent>
      )}
    </List>
  );
  return (
    <Split list={list} narrow>
      {host ? <HostDetail key={host.id} host={host} /> : <Gone />}
    </Split>
  );
}

export function HostsPage(): ReactNode {
  const query = useHosts();
  const tools = <Button label={t.checkAgain} icon={RefreshCw} variant="quiet" onPress={query.reload} />;
  return (
    <Page title={pageNames.hosts} tools={tools}>
      <Loaded query={query}>{({ hosts }) => <Hosts hosts={hosts} />}</Loaded>
    </Page>
  );
}
