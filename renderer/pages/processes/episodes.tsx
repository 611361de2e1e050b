import { AlarmClockOff, CircleAlert, CircleCheck, CircleX, Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Episode } from '../../../core/contract/events.ts';
import { call } from '../../data/bridge.ts';
import { useQuery } from '../../data/query.ts';
import { hrefOf } from '../../data/route.ts';
import { formatDuration } from '../../language/format.ts';
import { ActionMenu } from '../../ui/actions.tsx';
import { Button } from '../../ui/button.tsx';
import { Card, CardRow } from '../../ui/layout.tsx';
import { Badge, type Status, StatusIcon, Time } from '../../ui/status.tsx';
import { eventText } from '../inbox/event-text.ts';
import { episodeNames, t } from './words.ts';

const SNOOZE_MINUTES = [30, 240, 1440];

function episodeStatus({ kind }: Episode): Status {
  const label = episodeNames[kind];
  if (kind === 'succeeded') return { tone: 'good', icon: CircleCheck, label };
  return kind === 'failed' ? { tone: 'bad', icon: CircleX, label } : { tone: 'warn', icon: CircleAlert, label };
}

/** `linked` names the job or watch and leads to it. */
export function EpisodeRow({ episode, linked }: { episode: Episode; linked?: boolean }): ReactNode {
  const { id, kind, state, sourceId, sourceName } = episode;
  const text = eventText(episode);
  return (
    <CardRow
      icon={<StatusIcon {...episodeStatus(episode)} />}
      title={linked ? sourceName : episodeNames[kind]}
      hint={
        <span className="clamp verbatim" title={text}>
          {linked ? episode.summary : text}
        </span>
      }
      href={linked ? hrefOf('processes', sourceId) : undefined}
    >
      {state === 'open' ? <Time at={episode.updatedAt} /> : <Badge label={episodeNames[state]} />}
      <Button
        label={t.resolve}
        fullLabel={`${t.resolve} ${sourceName}`}
        onPress={() => call('episodes.resolve', { id })}
      />
      <ActionMenu
        actions={[
          state !== 'acknowledged' && {
            label: t.acknowledge,
            icon: Eye,
            run: () => call('episodes.acknowledge', { id }),
          },
          ...SNOOZE_MINUTES.map((minutes) => ({
            label: t.snooze(formatDuration(minutes * 60)),
            icon: AlarmClockOff,
            run: () => call('episodes.snooze', { id, until: `${minutes}m` }),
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
