import { Copy, Lightbulb, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Idea } from '../../../core/contract/insight-advice.ts';
import { call } from '../../data/bridge.ts';
import { useProjects, useScope } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { hrefOf } from '../../data/route.ts';
import { common } from '../../language/common.ts';
import { wordFor } from '../../language/language.ts';
import { type Action, ActionButton } from '../../ui/actions.tsx';
import { Button } from '../../ui/button.tsx';
import { FormDialog, openDialog } from '../../ui/dialog.tsx';
import { SelectField, TextField, useForm } from '../../ui/fields.tsx';
import { Card, CardRow, Column, Section } from '../../ui/layout.tsx';
import { projectOptions } from '../../ui/project-filter.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { copyText } from '../../ui/toast.tsx';
import { t as memory } from '../memory/words.ts';
import { strategyNames, t } from './words.ts';

function IdeaDialog(): ReactNode {
  const projects = useProjects();
  const [values, field] = useForm({ goal: '', constraints: '', project: useScope().project ?? '' });
  const constraints = values.constraints.split('\n').filter((line) => line.trim());
  const project = values.project || projects[0]?.id;
  if (!project) return <FormDialog title={t.newIdeas} description={t.ideasNeedProject} />;
  const generate = () => call('idea.generate', { goal: values.goal, constraints, project });
  return (
    <FormDialog title={t.newIdeas} description={t.ideasHint} submitLabel={t.newIdeas} onSubmit={generate}>
      <TextField label={t.goal} placeholder={t.goalExample} required autoFocus {...field('goal')} />
      <SelectField label={common.project} options={projectOptions(projects)} {...field('project')} value={project} />
      <TextField label={t.constraints} rows={2} placeholder={common.optional} {...field('constraints')} />
    </FormDialog>
  );
}

export function newIdeasAction(): Action {
  return { label: t.newIdeas, icon: Plus, keys: 'n', run: () => openDialog(<IdeaDialog />) };
}

function IdeaRow({ idea: { title, description, strategy, sources } }: { idea: Idea }): ReactNode {
  // The text cites its sources as [id], which become numbered links.
  const parts = description.split(/(\[\w+\])/).map((part, place) => {
    const cited = sources.findIndex(({ id }) => part === `[${id}]`);
    if (cited < 0) return part;
    return (
      <a key={place} href={hrefOf('memory', part.slice(1, -1))} title={sources[cited]?.content}>
        [{cited + 1}]
      </a>
    );
  });
  const hint = <p className="idea verbatim">{parts}</p>;
  return (
    <CardRow title={strategy ? wordFor(strategyNames, strategy) : title} hint={hint}>
      <Button
        label={t.copyIdea}
        icon={Copy}
        iconOnly
        variant="quiet"
        onPress={() => copyText(`${title}\n\n${description}`)}
      />
    </CardRow>
  );
}

export function Ideas(): ReactNode {
  const query = useQuery('idea.list', { ...useScope(), limit: 100 }, ['insights']);
  return (
    <Loaded query={query}>
      {({ ideas, total }) =>
        ideas.length === 0 ? (
          <Empty icon={Lightbulb} title={t.noIdeas} hint={t.ideasHint}>
            <ActionButton action={newIdeasAction()} variant="primary" />
          </Empty>
        ) : (
          <Column width="narrow">
            {[...Map.groupBy(ideas, ({ goal }) => goal)].map(([goal, own]) => (
              <Section key={goal} title={goal}>
                <Card>
                  {own.map((idea) => (
                    <IdeaRow key={idea.id} idea={idea} />
                  ))}
                </Card>
              </Section>
            ))}
            {ideas.length < total && <p className="muted">{memory.firstOf(ideas.length, total)}</p>}
          </Column>
        )
      }
    </Loaded>
  );
}
