import { Plug, RefreshCw } from 'lucide-react';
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
import { OtherAgent } from './other-agent.tsx';
import { hostStatus, useHosts } from './status.ts';
import { stateNames, t } from './words.ts';

const isMissing = ({ state }: HostStatus) => state === 'not-found';

const OTHER = 'other';

function HostRow({ host }: { host: HostStatus }): ReactNode {
  return (
    <RowContent
      icon={<HostMark host={host.host} />}
      title={host.label}
      end={!isMissing(host) && <StatusIcon {...hostStatus(host)} />}
    >
      {stateNames[host.state]}
    </RowContent>
  );
}

function OtherAgentRow(): ReactNode {
  return (
    <RowContent
      icon={
        <span className="host-mark">
          <Plug />
        </span>
      }
      title={t.otherAgent}
    >
      {t.byHand}
    </RowContent>
  );
}

function Hosts({ hosts }: { hosts: HostStatus[] }): ReactNode {
  const rowsOf = (some: HostStatus[]) => some.map((host) => ({ id: host.host, host }));
  const items: { id: string; host?: HostStatus }[] = [
    ...rowsOf(hosts.filter((host) => !isMissing(host))),
    ...rowsOf(hosts.filter(isMissing)),
    { id: OTHER },
  ];
  const selected = useSelected('hosts', items[0]?.id);
  const host = hosts.find((other) => other.host === selected);
  const list = (
    <List
      label={pageNames.hosts}
      items={items}
      selected={selected}
      onSelect={(id) => navigate('hosts', id)}
      rowHeight={ROW_HEIGHT}
      heading={(item) => (!item.host || isMissing(item.host) ? t.others : t.found)}
    >
      {(item) => (item.host ? <HostRow host={item.host} /> : <OtherAgentRow />)}
    </List>
  );
  return (
    <Split list={list} narrow>
      {host ? <HostDetail key={host.host} host={host} /> : selected === OTHER ? <OtherAgent /> : <Gone />}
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
