import { FileDiff, Forward, Hash, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { Session, Turn } from '../../../core/contract/turns.ts';
import { useQuery } from '../../data/query.ts';
import { ActionBar, OutdatedContext } from '../../ui/actions.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { Column, DetailBar } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Meta } from '../../ui/status.tsx';
import { copyText } from '../../ui/toast.tsx';
import { forgetAction, type OnLeave } from '../memory/record-actions.tsx';
import { ContinueDialog } from './continue-dialog.tsx';
import { ChangesDialog, HandoffDialog } from './session-dialogs.tsx';
import { Timeline } from './timeline.tsx';
import { t } from './words.ts';

interface Props {
  /** The turn to open it at. */
  turnId: string | undefined;
  onLeave: OnLeave;
}

function Opened({ session, turns, turnId, onLeave }: Props & { session: Session; turns: Turn[] }): ReactNode {
  const { id, branch, tokens } = session;
  const injected = useQuery('injections.list', { sessionId: id, all: true }, ['injections']).data?.sessions[0];
  const handoffs = useQuery('handoffs.list', { sessionId: id, all: true, includeEnded: true }, ['wakes']).data
    ?.handoffs;
  const edited = turns.some(({ files }) => files.length > 0);
  const spent = tokens.input + tokens.output;
  return (
    <>
      <DetailBar title={session.title || t.untitled}>
        <ActionBar
          shown={2}
          actions={[
            { label: t.handOff, icon: Forward, keys: 'h', run: () => openDialog(<HandoffDialog session={session} />) },
            {
              label: t.continue,
              icon: SquareTerminal,
              keys: 'r',
              run: () => openDialog(<ContinueDialog session={session} />),
            },
            edited && {
              label: t.changes,
              icon: FileDiff,
              keys: 'd',
              run: () => openDialog(<ChangesDialog session={session} />),
            },
            { label: t.copyId, icon: Hash, keys: 'c', run: () => copyText(id) },
            forgetAction([id], onLeave, t.forgetTitle),
          ]}
        />
      </DetailBar>
      <Column key={turnId}>
        <Meta
          parts={[
            hostLabel(session.host),
            session.project,
            branch && <code key="branch">{branch}</code>,
            t.turns(session.turns),
            spent > 0 && t.tokens(spent),
            injected && t.injected(injected.tokens),
          ]}
        />
        <Timeline turns={turns} turnId={turnId} injections={injected?.injections ?? []} handoffs={handoffs ?? []} />
      </Column>
    </>
  );
}

export function SessionDetail({ sessionId, ...props }: Props & { sessionId: string }): ReactNode {
  const query = useQuery('sessions.get', { id: sessionId }, ['turns', 'projects'], { keep: true });
  return (
    <OutdatedContext value={query.outdated}>
      <Loaded query={query}>{(data) => <Opened key={data.session.id} {...data} {...props} />}</Loaded>
    </OutdatedContext>
  );
}
