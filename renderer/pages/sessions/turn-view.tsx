import { ChevronRight, FilePen, GitCommitHorizontal, GitPullRequest, TriangleAlert, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { passagesOf } from '../../../core/contract/passages.ts';
import type { Turn, TurnStep } from '../../../core/contract/turns.ts';
import { formatDuration, secondsBetween } from '../../language/format.ts';
import { FirstRows } from '../../ui/layout.tsx';
import { Badge, Meta, StatusIcon, Time } from '../../ui/status.tsx';
import { Folded, Prose } from '../../ui/text.tsx';
import { Passages } from './passage-view.tsx';
import { turnStatus } from './status.ts';
import { WhyLink } from './why-dialog.tsx';
import { t, turnStates } from './words.ts';
import './sessions.css';

function Step({ step, projectId }: { step: TurnStep; projectId: string | null }): ReactNode {
  if (step.type === 'edit') {
    return (
      <li className="step">
        <StatusIcon tone="plain" icon={FilePen} label={t.edit} />
        <WhyLink about={step.path} projectId={projectId}>
          {step.path}
        </WhyLink>
      </li>
    );
  }
  const ran = step.type === 'command';
  return (
    <li className="step">
      <StatusIcon
        tone={ran ? 'plain' : 'bad'}
        icon={ran ? ChevronRight : TriangleAlert}
        label={ran ? t.command : turnStates.failure}
      />
      <code className="verbatim">{ran ? step.command : step.tool}</code>
      {ran && step.verdict && (
        <span className="toned small" data-tone={step.verdict === 'passed' ? 'plain' : 'bad'}>
          {turnStates[step.verdict]}
        </span>
      )}
      {ran && !step.verdict && step.exitCode !== null && (
        <span className="toned small" data-tone={step.exitCode === 0 ? 'plain' : 'bad'}>
          {t.exitCode(step.exitCode)}
        </span>
      )}
      {step.error && (
        <div className="step-error">
          <Folded text={step.error}>
            <pre className="verbatim">{step.error}</pre>
          </Folded>
        </div>
      )}
    </li>
  );
}

export function Steps({ steps, projectId = null }: { steps: TurnStep[]; projectId?: string | null }): ReactNode {
  const rows = steps.map((step, place) => <Step key={place} step={step} projectId={projectId} />);
  return (
    <ol className="steps">
      <FirstRows rows={rows} count={6} />
    </ol>
  );
}

function Products({ turn: { commits, pullRequests, projectId } }: { turn: Turn }): ReactNode {
  const rows = [
    ...pullRequests.map(({ url, title }) => (
      <li key={url} className="step">
        <StatusIcon tone="plain" icon={GitPullRequest} label={t.pullRequest} />
        <code className="verbatim">{[title, url].filter(Boolean).join('\n')}</code>
      </li>
    )),
    ...commits.map(({ hash, subject, amends }, place) => (
      <li key={place} className="step">
        <StatusIcon tone="plain" icon={GitCommitHorizontal} label={amends ? t.amended : t.committed} />
        <WhyLink about={hash} projectId={projectId}>
          {subject}
        </WhyLink>
        {hash && (
          <span className="toned small" data-tone="plain">
            {hash.slice(0, 10)}
          </span>
        )}
      </li>
    )),
  ];
  return (
    rows.length > 0 && (
      <ol className="steps">
        <FirstRows rows={rows} count={6} />
      </ol>
    )
  );
}

/** A prompt and what came of it. */
export function TurnView({ turn }: { turn: Turn }): ReactNode {
  const { prompt, answer, outcome, verification, origin, tokens, startedAt, endedAt } = turn;
  const unlisted = turn.files.filter((file) => !turn.steps.some((step) => step.type === 'edit' && step.path === file));
  const steps = [...turn.steps, ...unlisted.map((path) => ({ type: 'edit' as const, path }))];
  const spent = tokens.input + tokens.output;
  return (
    <article className="turn">
      <Passages passages={passagesOf({ prompt: prompt || turn.title, passages: turn.passages, answer: '' })} />
      {steps.length > 0 && <Steps steps={steps} projectId={turn.projectId} />}
      <Products turn={turn} />
      {answer && (
        <Folded text={answer}>
          <Prose text={answer} />
        </Folded>
      )}
      <footer className="row wrap">
        {turn.undone && <Badge tone="warn" icon={Undo2} label={t.undone} />}
        {outcome !== 'success' && <Badge {...turnStatus(outcome)} />}
        {(verification !== 'unchecked' || turn.files.length > 0) && <Badge {...turnStatus(verification)} />}
        <Meta
          parts={[
            origin !== 'user' && t[origin],
            <Time key="at" at={startedAt} />,
            endedAt && formatDuration(secondsBetween(startedAt, endedAt)),
            spent > 0 && t.tokens(spent),
            turn.model,
          ]}
        />
      </footer>
    </article>
  );
}
