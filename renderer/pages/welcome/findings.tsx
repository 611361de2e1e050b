import { Lightbulb, type LucideIcon, Scale, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { Learned, Lesson } from '../../../core/contract/learning.ts';
import type { Session } from '../../../core/contract/turns.ts';
import { together, useQuery } from '../../data/query.ts';
import { navigate } from '../../data/route.ts';
import { formatNumber } from '../../language/format.ts';
import { Button } from '../../ui/button.tsx';
import { Figures } from '../../ui/figures.tsx';
import { Card, CardRow, CardSection } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Meta, StatusIcon, Time } from '../../ui/status.tsx';
import { isCut } from '../memory/learned.tsx';
import { t as learned } from '../memory/learned-words.ts';
import { resultStatus } from '../sessions/status.ts';
import { t as sessionWords } from '../sessions/words.ts';
import { Frame } from './frame.tsx';
import { Progress } from './progress.tsx';
import { t } from './words.ts';

const SHOWN = 3;

/** Those of the most sessions, since the user will know them again. */
function lessonRows(lessons: Lesson[], Icon: LucideIcon, often: (sessions: number) => string): ReactNode[] {
  return lessons
    .toSorted((one, other) => other.sessions - one.sessions)
    .slice(0, SHOWN)
    .map(({ id, content, sessions, project, timestamp }) => (
      <CardRow
        key={id}
        icon={<Icon />}
        title={<span className="clamp">{content}</span>}
        hint={<Meta parts={[sessions > 1 && often(sessions), project, <Time key="at" at={timestamp} />]} />}
      />
    ));
}

function SessionRow({ session }: { session: Session }): ReactNode {
  return (
    <CardRow
      icon={<StatusIcon {...resultStatus(session)} />}
      title={<span className="clamp">{session.title || sessionWords.untitled}</span>}
      hint={<Meta parts={[hostLabel(session.host), session.project, <Time key="at" at={session.lastActiveAt} />]} />}
    />
  );
}

/** The end of the first run. It fills as the history is read. */
export function Findings({ finish }: { finish(): Promise<void> }): ReactNode {
  const query = together(
    useQuery('learn.list', { all: true }, ['memory', 'projects']),
    useQuery('sessions.list', { all: true, limit: SHOWN }, ['turns', 'projects']),
  );
  const waiting = query.data?.[0].proposals.length ?? 0;
  const countOf = (group: keyof Learned) =>
    query.data && `${formatNumber(query.data[0][group].length)}${isCut(query.data[0], group) ? '+' : ''}`;
  const buttons = (
    <>
      {waiting > 0 && <Button label={t.review(waiting)} onPress={() => finish().then(() => navigate('memory'))} />}
      <Button label={t.finish} variant="primary" onPress={finish} />
    </>
  );
  return (
    <Frame title={t.findings} hint={query.data?.[1].total === 0 ? t.nothingYet : t.findingsHint} buttons={buttons}>
      <Loaded query={query}>
        {([{ rules, proposals, pitfalls }, { sessions, total }]) => (
          <>
            <div className="stack">
              <Figures
                figures={[
                  [t.sessions, formatNumber(total)],
                  [learned.rules, countOf('rules')],
                  [learned.proposals, countOf('proposals')],
                  [learned.pitfalls, countOf('pitfalls')],
                ]}
              />
              <Card>
                <Progress />
              </Card>
            </div>
            <CardSection title={t.rules} hint={t.rulesHint} rows={lessonRows(rules, Scale, learned.saidIn)} />
            {rules.length === 0 && (
              <CardSection
                title={t.proposals}
                hint={t.proposalsHint}
                rows={lessonRows(proposals, Lightbulb, learned.saidIn)}
              />
            )}
            <CardSection title={t.pitfalls} hint={t.pitfallsHint} rows={lessonRows(pitfalls, Wrench, learned.metIn)} />
            <CardSection
              title={t.recent}
              hint={t.recentHint}
              rows={sessions.map((session) => <SessionRow key={session.id} session={session} />)}
            />
          </>
        )}
      </Loaded>
    </Frame>
  );
}
