import { GraduationCap, Lightbulb, type LucideIcon, Scale, Signpost, Wrench } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Lesson, Learned as Lessons } from '../../../core/contract/learning.ts';
import { MAX_LESSONS, MAX_PITFALLS } from '../../../core/contract/note-limits.ts';
import { atom } from '../../data/atom.ts';
import { useScope } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { navigate, neighbourOf } from '../../data/route.ts';
import { ActionButton } from '../../ui/actions.tsx';
import { Button } from '../../ui/button.tsx';
import { useShortcuts } from '../../ui/keys.tsx';
import { Split } from '../../ui/layout.tsx';
import { List } from '../../ui/list.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Meta, Time } from '../../ui/status.tsx';
import { learnAction } from './learn-dialogs.tsx';
import { t } from './learned-words.ts';
import { ProposalDetail } from './proposal-detail.tsx';
import { RecordDetail } from './record-detail.tsx';
import { RESULT_HEIGHT } from './results.tsx';

type Row = Lesson & { group: keyof Lessons; heading: string };

const GROUPS = ['rules', 'proposals', 'decisions', 'pitfalls'] as const;
const ICONS: Record<Row['group'], LucideIcon> = {
  rules: Scale,
  proposals: Lightbulb,
  decisions: Signpost,
  pitfalls: Wrench,
};

/** Whether there may be more of a group than were listed. */
export const isCut = (lessons: Lessons, group: keyof Lessons): boolean =>
  lessons[group].length >= (group === 'pitfalls' ? MAX_PITFALLS : MAX_LESSONS);

const browse = () => navigate('memory', 'browse');

/** Outlives the page, so that Back from a lesson's evidence returns to the lesson. */
const lastOpened = atom<string | undefined>(undefined);

function LessonRow({ row: { group, content, sessions, given, project, timestamp } }: { row: Row }): ReactNode {
  const Icon = ICONS[group];
  return (
    <>
      <span className="list-icon result-icon">
        <Icon />
      </span>
      <span className="result-text">{content}</span>
      <span className="result-meta">
        <Meta
          parts={[
            sessions > 1 && (group === 'pitfalls' ? t.metIn : t.saidIn)(sessions),
            group !== 'proposals' && t.givenTo(given),
            project,
          ]}
        />
      </span>
      <span className="list-end">
        <Time at={timestamp} />
      </span>
    </>
  );
}

function LessonList({ rows, first }: { rows: Row[]; first: Row }): ReactNode {
  const [selected, setSelected] = useState<string | undefined>(lastOpened.get() ?? first.id);
  useEffect(() => lastOpened.set(selected), [selected]);
  const opened = rows.find(({ id }) => id === selected) ?? first;
  const onLeave = (ids: string[]) => setSelected(neighbourOf(rows, ids));
  const list = (
    <List
      label={t.learned}
      items={rows}
      selected={opened.id}
      onSelect={setSelected}
      rowHeight={RESULT_HEIGHT}
      heading={({ heading }) => heading}
    >
      {(row) => <LessonRow row={row} />}
    </List>
  );
  return (
    <Split list={list}>
      {opened.group === 'proposals' ? (
        <ProposalDetail proposal={opened} onLeave={onLeave} />
      ) : (
        <RecordDetail id={opened.id} onLeave={onLeave} />
      )}
    </Split>
  );
}

function NothingLearned(): ReactNode {
  return (
    <Empty icon={GraduationCap} title={t.emptyTitle} hint={t.emptyHint}>
      <ActionButton action={learnAction()} variant="primary" />
      <Button label={t.browseAll} onPress={browse} />
    </Empty>
  );
}

export function Learned(): ReactNode {
  useShortcuts([{ keys: 'mod+f', run: browse }]);
  const query = useQuery('learn.list', useScope(), ['memory', 'injections', 'projects']);
  return (
    <div className="page-body" aria-busy={query.outdated}>
      <Loaded query={query}>
        {(lessons) => {
          const rows = GROUPS.flatMap((group) => {
            const heading = isCut(lessons, group) ? t.firstOnly(t[group], lessons[group].length) : t[group];
            return lessons[group].map((lesson) => ({ ...lesson, group, heading }));
          });
          return rows[0] ? <LessonList rows={rows} first={rows[0]} /> : <NothingLearned />;
        }}
      </Loaded>
    </div>
  );
}
