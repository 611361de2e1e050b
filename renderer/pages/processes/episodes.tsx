import { AlarmClockOff, CircleAlert, CircleCheck, CircleX, Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Episode } from '../../../core/contract/events.ts';
import { call } from '../../data/bridge.ts';
import { useQuery } from '../../data/query.ts';
import { hrefOf } from '../../data/route.ts';
import { formatDateTime, formatDuration } from '../../language/format.ts';
import { ActionMenu } from '../../ui/actions.tsx';
import { Button } from '../../ui/button.tsx';
import { Card, CardRow } from '../../ui/layout.tsx';
import { Badge, type Status, StatusIcon, Time } from '../../ui/status.tsx';
import { toast } from '../../ui/toast.tsx';
import { eventText } from '../inbox/event-text.ts';
import { episodeNames, t } from './words.ts';

const SNOOZE_MINUTES = [30, 240, 1440];
/** The job's log is right below. */
const QUOTED_LINES = 4;

function episodeStatus({ kind }: Episode): Status {
  const label = episodeNames[kind];
  if (kind === 'succeeded') return { tone: 'good', icon: CircleCheck, label };
  return kind === 'failed' ? { tone: 'bad', icon: CircleX, label } : { tone: 'warn', icon: CircleAlert, label };
}

/** Puts an episode back as it was before an answer. */
async function restore({ id, state, snoozedUntil }: Episode): Promise<void> {
  await call('episodes.reopen', { id });
  if (state === 'acknowledged') await call('episodes.acknowledge', { id });
  if (snoozedUntil) await call('episodes.snooze', { id, until: snoozedUntil });
}

async function resolve(episode: Episode): Promise<void> {
  await call('episodes.resolve', { id: episode.id });
  toast(t.resolved(episode.sourceName), () => restore(episode));
}

async function acknowledge(episode: Episode): Promise<void> {
  await call('episodes.acknowledge', { id: episode.id });
  toast(t.acknowledged(episode.sourceName), () => restore(episode));
}

async function snooze(episode: Episode, minutes: number): Promise<void> {
  await call('episodes.snooze', { id: episode.id, until: `${minutes}m` });
  toast(t.snoozed(episode.sourceName, formatDateTime(Date.now() + minutes * 60_000)), () => restore(episode));
}

/** `linked` names the job or watch and leads to it. */
export function EpisodeRow({ episode, linked }: { episode: Episode; linked?: boolean }): ReactNode {
  const { kind, state, sourceId, sourceName, snoozedUntil } = episode;
  const answer = snoozedUntil ? t.snoozedUntil(formatDateTime(snoozedUntil)) : episodeNames[state];
  return (
    <CardRow
      icon={<StatusIcon {...episodeStatus(episode)} />}
      title={linked ? sourceName : episodeNames[kind]}
      hint={
        <span className={linked ? 'clamp verbatim' : 'verbatim'} title={eventText(episode)}>
          {linked ? episode.summary : eventText(episode, { mostLines: QUOTED_LINES })}
        </span>
      }
      href={linked ? hrefOf('processes', sourceId) : undefined}
    >
      {state === 'open' ? <Time at={episode.updatedAt} /> : <Badge label={answer} />}
      <Button label={t.resolve} fullLabel={`${t.resolve} ${sourceName}`} onPress={() => resolve(episode)} />
      <ActionMenu
        actions={[
          state !== 'acknowledged' && {
            label: t.acknowledge,
            icon: Eye,
            run: () => acknowledge(episode),
          },
          ...SNOOZE_MINUTES.map((minutes) => ({
            label: t.snooze(formatDuration(minutes * 60)),
            icon: AlarmClockOff,
            run: () => snooze(episode, minutes),
          })),
        ]}
      />
    </CardRow>
  );
}

/** The unresolved episodes of one job or watch. */
export function Episodes({ sourceId }: { sourceId: string }): ReactNode {
  const episodes = useQuery('episodes.list', { sourceId, all: true }, ['events']).data?.episodes ?? [];
  if (episodes.length === 0) return null;
  return (
    <Card>
      {episodes.map((episode) => (
        <EpisodeRow key={episode.id} episode={episode} />
      ))}
    </Card>
  );
}
