import { Play, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { Goal, Loop } from '../../../core/contract/wakes.ts';
import { call } from '../../data/bridge.ts';
import { hrefOf } from '../../data/route.ts';
import { common } from '../../language/common.ts';
import { formatDateTime, formatDuration } from '../../language/format.ts';
import { ActionBar } from '../../ui/actions.tsx';
import { Column, DetailBar, Facts } from '../../ui/layout.tsx';
import { Badge, Notice, Time } from '../../ui/status.tsx';
import { Prose } from '../../ui/text.tsx';
import { toast } from '../../ui/toast.tsx';
import { statusOf } from './status.ts';
import { stateNames, t } from './words.ts';

/** A loop or a goal: the two ways in which Mio keeps a session going. */
export type Drive = Loop | Goal;

const isLoop = (drive: Drive): drive is Loop => 'prompt' in drive;

export const driveText = (drive: Drive): string => (isLoop(drive) ? drive.prompt : drive.objective);
export const driveName = (drive: Drive): string => (isLoop(drive) ? t.loop : t.goal);
export const isDriving = ({ status }: Drive): boolean => status === 'active' || status === 'paused';

function driveFacts(drive: Drive): [string, ReactNode][] {
  if (!isLoop(drive)) {
    return [
      [t.turns, `${drive.turns} / ${drive.maxTurns}`],
      [t.mustPass, drive.check && <code>{drive.check}</code>],
    ];
  }
  return [
    [t.runs, `${drive.runs} / ${drive.maxRuns} · ${t.every(formatDuration(drive.intervalSeconds))}`],
    [t.skipped, drive.skipped],
    [t.next, drive.nextAt && <Time at={drive.nextAt} />],
  ];
}

export function DriveDetail({ drive }: { drive: Drive }): ReactNode {
  const { id, status, reason } = drive;
  const area = isLoop(drive) ? 'loops' : 'goals';
  const resumable = !['active', 'finished', 'complete'].includes(status);
  const resume = () => call(`${area}.resume`, { id });
  const stop = () => call(`${area}.stop`, { id }).then(() => toast(stateNames.stopped, resume));
  return (
    <>
      <DetailBar title={driveName(drive)} badge={<Badge {...statusOf(status)} />}>
        <ActionBar
          actions={[
            resumable && { label: t.resume, icon: Play, keys: 'mod+enter', run: resume },
            isDriving(drive) && { label: t.stop, icon: Square, keys: 'mod+.', run: stop },
          ]}
        />
      </DetailBar>
      <Column>
        <Prose text={driveText(drive)} />
        {reason && <Notice tone={statusOf(status).tone}>{reason}</Notice>}
        <Facts
          facts={[
            ...driveFacts(drive),
            [
              common.session,
              <a key="session" className="link" href={hrefOf('sessions', drive.sessionId)}>
                {hostLabel(drive.host)}
              </a>,
            ],
            [t.started, formatDateTime(drive.createdAt)],
          ]}
        />
      </Column>
    </>
  );
}
