import { type ReactNode, useState } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { Route } from '../../../core/contract/insight-agents.ts';
import type { PolicyAdvice } from '../../../core/contract/recall.ts';
import { useScope } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { hrefOf } from '../../data/route.ts';
import { common } from '../../language/common.ts';
import { TextField } from '../../ui/fields.tsx';
import { HostMark } from '../../ui/host-mark.tsx';
import { Card, CardRow, Column, Section } from '../../ui/layout.tsx';
import { Notice } from '../../ui/status.tsx';
import { riskNames, t } from './words.ts';

const RISK_TONES = { high: 'bad', moderate: 'warn', low: 'good', unknown: 'plain' } as const;

function Routing({ route: { recommendation, agentHealth } }: { route: Route }): ReactNode {
  const { agent } = recommendation;
  return (
    <>
      <Notice tone={agent ? 'good' : 'plain'}>{agent ? t.recommended(hostLabel(agent)) : t.noEvidence}</Notice>
      {agentHealth.agents.length > 0 && (
        <Card>
          {agentHealth.agents.map((standing) => (
            <CardRow key={standing.agent} icon={<HostMark host={standing.agent} />} title={hostLabel(standing.agent)}>
              {t.passedOf(standing.passed, standing.total)}
            </CardRow>
          ))}
        </Card>
      )}
    </>
  );
}

function Advice({ advice: { risk, warnings, history, notes } }: { advice: PolicyAdvice }): ReactNode {
  const rows = [
    ...warnings.map(({ rule, message, safer }) => <CardRow key={rule} title={message} hint={safer} />),
    history.fix && (
      <CardRow key="fix" title={t.seeFix} hint={history.fix.summary} href={hrefOf('memory', history.fix.id)} />
    ),
    ...notes.map(({ id, content }) => <CardRow key={id} title={content} href={hrefOf('memory', id)} />),
  ].filter(Boolean);
  return (
    <>
      <Notice tone={RISK_TONES[risk]}>
        <strong>{riskNames[risk]}</strong> {history.runs > 0 && t.failedOf(history.failures, history.runs)}
      </Notice>
      {rows.length > 0 && <Card>{rows}</Card>}
    </>
  );
}

export function Ask(): ReactNode {
  const scope = useScope();
  const [task, setTask] = useState('');
  const [action, setAction] = useState('');
  const route = useQuery('task.route', task.trim() ? { ...scope, task } : null, [], { keep: true });
  const advice = useQuery('policy.check', action.trim() ? { ...scope, action } : null, [], { keep: true });
  return (
    <Column width="narrow">
      <Section title={t.route} hint={t.routeHint}>
        <TextField
          label={t.task}
          placeholder={t.taskExample}
          problem={route.error?.message}
          value={task}
          onChange={setTask}
        />
        {route.data && <Routing route={route.data} />}
      </Section>
      <Section title={t.policy} hint={t.policyHint}>
        <TextField
          label={common.command}
          mono
          placeholder="git push --force"
          problem={advice.error?.message}
          value={action}
          onChange={setAction}
        />
        {advice.data && <Advice advice={advice.data} />}
      </Section>
    </Column>
  );
}
