import { CircleX, Pause, Pencil, Play, RefreshCw, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { Watch } from '../../../core/contract/watches.ts';
import { call } from '../../data/bridge.ts';
import { useQuery } from '../../data/query.ts';
import { hrefOf } from '../../data/route.ts';
import { common } from '../../language/common.ts';
import { formatDateTime, formatDuration } from '../../language/format.ts';
import { ActionBar } from '../../ui/actions.tsx';
import { confirmFirst, openDialog } from '../../ui/dialog.tsx';
import { Card, CardRow, Code, Column, DetailBar, Facts, FirstRows, Section } from '../../ui/layout.tsx';
import { Badge, Notice, StatusIcon, Time } from '../../ui/status.tsx';
import { toast } from '../../ui/toast.tsx';
import { eventText } from '../inbox/event-text.ts';
import { eventStatus } from '../inbox/events.ts';
import { Episodes } from './episodes.tsx';
import { formWords } from './form-words.ts';
import { hasVerdict, isLooking, statusOf, watchStatus } from './status.ts';
import { WatchDialog } from './watch-dialog.tsx';
import { stateNames, t } from './words.ts';

const OUTPUT_LINES = 30;
const OUTPUT_POLL_MS = 2000;

const code = (text: string | null) => text && <code>{text}</code>;
const time = (at: string | null) => at && <Time at={at} />;

function watchFacts(watch: Watch): [string, ReactNode][] {
  const looking = isLooking(watch);
  const hasOutput = watch.kind === 'file' || watch.kind === 'check';
  return [
    [t.objective, watch.objective],
    [watch.kind === 'file' ? formWords.path : common.command, hasOutput && code(watch.target)],
    [t.checks, watch.kind === 'check' && watch.intervalSeconds && t.every(formatDuration(watch.intervalSeconds))],
    [formWords.ok, code(watch.ok)],
    [formWords.fail, code(watch.fail)],
    [formWords.failCodes, watch.failCodes.join(', ')],
    [formWords.until, watch.until && formWords[watch.until]],
    [t.task, watch.kind !== 'deadline' && (looking || hasVerdict(watch)) && stateNames[watch.taskState]],
    [t.health, looking && watch.kind !== 'deadline' && stateNames[watch.health]],
    [t.lastActivity, time(watch.lastActivityAt)],
    [formWords.deadlineField, watch.deadlineAt && formatDateTime(watch.deadlineAt)],
    [t.expires, looking && watch.kind !== 'deadline' && time(watch.expiresAt)],
    [common.project, watch.project],
    [t.startedBy, watch.host && hostLabel(watch.host)],
  ];
}

export function WatchDetail({ watch, onRemoved }: { watch: Watch; onRemoved(): void }): ReactNode {
  const { id, lifecycle, members } = watch;
  const looking = isLooking(watch);
  const active = looking && lifecycle === 'active';
  const everyMs = active ? OUTPUT_POLL_MS : undefined;
  const { data } = useQuery('watches.inspect', { id, lines: OUTPUT_LINES }, ['watches', 'events'], { everyMs });
  const { output = [], events = [] } = data ?? {};
  const finding = looking && watch.stalled && watch.findings[0];
  // What kept a watch from seeing says nothing once it has been closed.
  const detail = (lifecycle === 'active' || looking || hasVerdict(watch)) && watch.detail;
  const resume = () => call('watches.resume', { id });
  const pause = () => call('watches.pause', { id }).then(() => toast(t.pausedWatch(watch.name), resume));
  const close = () => call('watches.close', { id });
  const remove = () => call('watches.remove', { id }).then(onRemoved);
  return (
    <>
      <DetailBar title={watch.name} badge={<Badge {...watchStatus(watch)} />}>
        <ActionBar
          actions={[
            active && {
              label: t.checkNow,
              icon: RefreshCw,
              keys: 'mod+enter',
              run: () => call('watches.checkNow', { id }),
            },
            active && { label: t.pause, icon: Pause, keys: 'p', run: pause },
            lifecycle === 'paused' && {
              label: t.resume,
              icon: Play,
              keys: 'p',
              run: resume,
            },
            looking && {
              label: common.edit,
              icon: Pencil,
              keys: 'e',
              run: () => openDialog(<WatchDialog watch={watch} />),
            },
            (lifecycle === 'active' || lifecycle === 'paused') && {
              label: t.closeWatch,
              icon: CircleX,
              run: looking ? () => confirmFirst(t.closeTitle(watch.name), t.closeHint, t.closeWatch, close) : close,
            },
            {
              label: t.deleteWatch,
              icon: Trash2,
              danger: true,
              keys: 'backspace',
              run: () => confirmFirst(t.deleteTitle(watch.name), t.deleteWatchHint, t.delete, remove),
            },
          ]}
        />
      </DetailBar>
      <Column>
        {detail && watch.openEpisodes === 0 && <Notice tone={watchStatus(watch).tone}>{detail}</Notice>}
        {finding && watch.openEpisodes === 0 && <Notice tone="warn">{`${t[finding.kind]}\n${finding.line}`}</Notice>}
        <Episodes sourceId={id} />
        <Facts facts={watchFacts(watch)} />
        {members.length > 0 && (
          <Section title={t.members}>
            <Card>
              {members.map(({ id: member, name, taskState }) => (
                <CardRow
                  key={member}
                  icon={<StatusIcon {...statusOf(taskState)} />}
                  title={name}
                  href={hrefOf('processes', member)}
                >
                  {stateNames[taskState]}
                </CardRow>
              ))}
            </Card>
          </Section>
        )}
        {output.length > 0 && (
          <Section title={t.output}>
            <Code>{output.join('\n')}</Code>
          </Section>
        )}
        {events.length > 0 && (
          <Section title={t.history}>
            <Card>
              <FirstRows
                rows={events.map((event) => (
                  <CardRow
                    key={event.id}
                    icon={<StatusIcon {...eventStatus(event)} />}
                    title={eventStatus(event).label}
                    hint={eventText(event)}
                  >
                    <Time at={event.timestamp} />
                  </CardRow>
                ))}
              />
            </Card>
          </Section>
        )}
      </Column>
    </>
  );
}
