import { ArrowRightLeft, ChevronRight, CircleCheck, Lightbulb, Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { RecurringError } from '../../../core/contract/insight-activity.ts';
import type { Reuse } from '../../../core/contract/insight-experience.ts';
import type { Period } from '../../../core/contract/insight-fields.ts';
import { call } from '../../data/bridge.ts';
import { useProjects, useScope } from '../../data/projects.ts';
import { together, useQuery } from '../../data/query.ts';
import { hrefOf, navigate } from '../../data/route.ts';
import { common } from '../../language/common.ts';
import { Button } from '../../ui/button.tsx';
import { CardRow, CardSection, Column } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Meta, Time } from '../../ui/status.tsx';
import { toast } from '../../ui/toast.tsx';
import { t as memory } from '../memory/words.ts';
import { wordSuggestion } from './suggestion-text.ts';
import { t } from './words.ts';

const MOST_ERRORS = 30;

function ReuseRow({ reuse }: { reuse: Reuse }): ReactNode {
  const { id, memory, sourceAgent, targetAgent, project, timestamp } = reuse;
  const reopen = () => call('experience.reopen', { id });
  return (
    <CardRow
      icon={<ArrowRightLeft />}
      title={<span className="clamp">{memory?.content ?? reuse.experienceId}</span>}
      href={memory ? hrefOf('memory', memory.id) : undefined}
      hint={
        <Meta
          parts={[`${hostLabel(sourceAgent)} → ${hostLabel(targetAgent)}`, project, <Time key="at" at={timestamp} />]}
        />
      }
    >
      <Button
        label={common.dismiss}
        variant="quiet"
        onPress={() => call('experience.dismiss', { id }).then(() => toast(t.reuseDismissed, reopen))}
      />
      <Button
        label={t.confirm}
        onPress={() => call('experience.confirm', { id }).then(() => toast(t.reuseConfirmed, reopen))}
      />
    </CardRow>
  );
}

function ErrorRow({
  error: { error, command, count, sessions, turnId, fixId, projectId, lastSeenAt },
}: {
  error: RecurringError;
}): ReactNode {
  const project = useProjects().find(({ id }) => id === projectId);
  return (
    <CardRow
      icon={<Repeat />}
      title={<code className="clamp">{error}</code>}
      href={hrefOf('memory', turnId)}
      hint={<Meta parts={[project?.name, t.seenIn(count, sessions), <Time key="at" at={lastSeenAt} />, command]} />}
    >
      {fixId && <Button label={t.seeFix} onPress={() => navigate('memory', fixId)} />}
    </CardRow>
  );
}

export function Suggestions({ period }: { period: Period }): ReactNode {
  const scope = useScope();
  const query = together(
    useQuery('experience.list', { ...scope, status: 'pending' }, ['insights', 'turns']),
    useQuery('insights.errors', { ...scope, period, limit: MOST_ERRORS }, ['turns'], { keep: true }),
    useQuery('evolution.suggest', { ...scope, period }, ['turns', 'memory', 'insights', 'hosts'], { keep: true }),
  );
  return (
    <Loaded query={query}>
      {([{ records, total }, { errors }, { suggestions }]) => {
        const advice = suggestions.flatMap((suggestion) => {
          const words = wordSuggestion(suggestion);
          return words ? (
            <CardRow key={suggestion.id} icon={<Lightbulb />} {...words}>
              <ChevronRight />
            </CardRow>
          ) : (
            []
          );
        });
        if (records.length + errors.length + advice.length === 0) {
          return (
            <Empty icon={CircleCheck} title={t.nothingToDo} hint={t.nothingToDoHint}>
              <Button label={t.activity} onPress={() => navigate('insights')} />
            </Empty>
          );
        }
        return (
          <Column width="wide">
            <CardSection
              title={t.reuse}
              hint={records.length < total ? `${t.reuseHint} ${memory.firstOf(records.length, total)}` : t.reuseHint}
              rows={records.map((reuse) => <ReuseRow key={reuse.id} reuse={reuse} />)}
            />
            <CardSection
              title={t.errors}
              hint={errors.length === MOST_ERRORS ? t.mostFrequent(MOST_ERRORS) : undefined}
              rows={errors.map((error) => <ErrorRow key={error.signature + error.projectId} error={error} />)}
            />
            <CardSection title={t.todo} rows={advice} />
          </Column>
        );
      }}
    </Loaded>
  );
}
