import { FileSearch } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { Story, StoryTurn } from '../../../core/contract/recap.ts';
import { chosenProject, useProjects } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { hrefOf } from '../../data/route.ts';
import { common } from '../../language/common.ts';
import type { Action } from '../../ui/actions.tsx';
import { closeDialog, FormDialog, openDialog } from '../../ui/dialog.tsx';
import { SelectField, TextField } from '../../ui/fields.tsx';
import { projectOptions } from '../../ui/project-filter.tsx';
import { Meta, Notice, Time } from '../../ui/status.tsx';
import { turnAddress } from './address.ts';
import { matchNames, roleNames, t } from './why-words.ts';
import { t as sessionWords } from './words.ts';
import './sessions.css';

/** Each answer runs git, and half a path is an error. */
const TYPING_MS = 350;
const MOST_TURNS = 30;

function Told({ turn, story }: { turn: StoryTurn; story: Story }): ReactNode {
  const { follows, branch, origin } = turn;
  return (
    <li className="told">
      <a
        className="link truncate"
        href={hrefOf('sessions', turnAddress(turn.sessionId, turn.id))}
        onClick={closeDialog}
      >
        {turn.task}
      </a>
      <Meta
        parts={[
          roleNames[turn.role],
          turn.undone && sessionWords.undone,
          origin !== 'user' && sessionWords[origin],
          hostLabel(turn.host),
          branch && <code key="branch">{branch}</code>,
          <Time key="at" at={turn.startedAt} />,
        ]}
      />
      {follows && !story.turns.some(({ id }) => id === follows.id) && <p>{t.askedEarlier(follows.request)}</p>}
      {[turn.request, ...turn.steering].map((text, place) => (
        <p key={place}>{text}</p>
      ))}
      {turn.reasons.map((text, place) => (
        <p key={place} className="muted">
          {text}
        </p>
      ))}
    </li>
  );
}

function StoryView({ story }: { story: Story }): ReactNode {
  const { commit, matchedBy, turns, omitted } = story;
  return (
    <>
      {commit && <code className="verbatim">{[commit.hash?.slice(0, 10), commit.subject].join(' ')}</code>}
      {matchedBy && matchedBy !== 'hash' && <Notice>{matchNames[matchedBy]}</Notice>}
      {turns.length === 0 && <p className="muted">{t.nothing}</p>}
      {omitted > 0 && <p className="small muted">{t.omitted(omitted)}</p>}
      <ol>
        {turns.map((turn) => (
          <Told key={turn.id} turn={turn} story={story} />
        ))}
      </ol>
    </>
  );
}

function WhyDialog({ about, projectId }: { about: string; projectId: string }): ReactNode {
  const projects = useProjects();
  const [chosen, setChosen] = useState(projectId);
  const [typed, setTyped] = useState(about);
  const [target, setTarget] = useState(about);
  useEffect(() => {
    const timer = setTimeout(() => setTarget(typed.trim()), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const project = chosen || projects[0]?.id;
  const input = target && project ? { project, target, limit: MOST_TURNS } : null;
  const { data, error } = useQuery('sessions.why', input, ['turns']);
  const options = projectOptions(projects);
  return (
    <FormDialog wide title={t.title}>
      {!about && <SelectField label={common.project} options={options} value={project ?? ''} onChange={setChosen} />}
      <TextField
        label={t.target}
        mono
        autoFocus
        placeholder="src/cart.ts:42"
        problem={error?.message}
        value={typed}
        onChange={setTyped}
      />
      {data && <StoryView story={data} />}
    </FormDialog>
  );
}

export function whyAction(): Action {
  return {
    label: t.why,
    icon: FileSearch,
    run: () => openDialog(<WhyDialog about="" projectId={chosenProject.get()} />),
  };
}

/** A file or commit whose story a click opens. */
export function WhyLink(props: { about: string | null; projectId: string | null; children: string }): ReactNode {
  const { about, projectId, children } = props;
  const text = <code className="verbatim">{children}</code>;
  if (!about || !projectId) return text;
  const open = () => openDialog(<WhyDialog about={about} projectId={projectId} />);
  return (
    <button type="button" className="why-link" title={t.title} onClick={open}>
      {text}
    </button>
  );
}
