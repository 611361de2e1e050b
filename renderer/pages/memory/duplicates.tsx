import { CopyCheck, Pin, StickyNote } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DuplicateGroup } from '../../../core/contract/insight-memory.ts';
import { call } from '../../data/bridge.ts';
import { useScope } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { hrefOf, navigate } from '../../data/route.ts';
import { wordFor } from '../../language/language.ts';
import { Button } from '../../ui/button.tsx';
import { Card, CardRow, Column, Section } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Meta, StatusIcon, Time } from '../../ui/status.tsx';
import { Folded } from '../../ui/text.tsx';
import { toast } from '../../ui/toast.tsx';
import { kindNames, t } from './words.ts';

async function keep(kept: string, { ids }: DuplicateGroup): Promise<void> {
  const { archived } = await call('memory.merge', { ids: [kept, ...ids.filter((id) => id !== kept)] });
  toast(t.archivedCount(archived.length), () => call('memory.restore', { ids: archived }));
}

function Group({ group }: { group: DuplicateGroup }): ReactNode {
  // A project's note cannot stand for a global one, which other projects would lose.
  const hasGlobal = group.records.some(({ project }) => project === null);
  const hint = group.records.length < group.size ? t.firstOf(group.records.length, group.size) : undefined;
  return (
    <Section title={t.alike(group.size)} hint={hint}>
      <Card>
        {group.records.map(({ id, content, kind, project, pinned, timestamp }) => (
          <CardRow
            key={id}
            icon={pinned ? <StatusIcon tone="accent" icon={Pin} label={t.pinned} /> : <StickyNote />}
            title={
              <Folded text={content}>
                <a className="verbatim" href={hrefOf('memory', id)}>
                  {content}
                </a>
              </Folded>
            }
            hint={<Meta parts={[wordFor(kindNames, kind), project ?? t.global, <Time key="at" at={timestamp} />]} />}
          >
            {hasGlobal && project !== null ? (
              t.coveredByGlobal
            ) : (
              <Button label={t.keepThis} onPress={() => keep(id, group)} />
            )}
          </CardRow>
        ))}
      </Card>
    </Section>
  );
}

export function Duplicates(): ReactNode {
  const query = useQuery('memory.analyze', { ...useScope(), limit: 30, whole: true }, ['memory']);
  return (
    <Loaded query={query}>
      {({ duplicates, issues }) =>
        duplicates.length === 0 ? (
          <Empty icon={CopyCheck} title={t.noDuplicates} hint={t.noDuplicatesHint}>
            <Button label={t.browse} onPress={() => navigate('memory', 'browse')} />
          </Empty>
        ) : (
          <Column width="narrow">
            <p className="muted">{t.mergeHint}</p>
            {duplicates.map((group) => (
              <Group key={group.ids[0]} group={group} />
            ))}
            {duplicates.length < issues.duplicateGroups && (
              <p className="muted">{t.firstOf(duplicates.length, issues.duplicateGroups)}</p>
            )}
          </Column>
        )
      }
    </Loaded>
  );
}
