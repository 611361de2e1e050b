import { Copy, Hash, MessageSquare, MessagesSquare, Pencil, Replace, RotateCcw } from 'lucide-react';
import type { ReactNode } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { Fix, Note, OpenedRecord } from '../../../core/contract/memory.ts';
import type { Turn } from '../../../core/contract/turns.ts';
import { call } from '../../data/bridge.ts';
import { useQuery } from '../../data/query.ts';
import { hrefOf, navigate } from '../../data/route.ts';
import { common } from '../../language/common.ts';
import { formatDateTime } from '../../language/format.ts';
import { wordFor } from '../../language/language.ts';
import { memoInLanguage } from '../../language/memo.tsx';
import { type Action, ActionBar, OutdatedContext } from '../../ui/actions.tsx';
import { Button } from '../../ui/button.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { Code, Column, DetailBar, Facts, Section } from '../../ui/layout.tsx';
import { Gone, Loaded } from '../../ui/states.tsx';
import { Badge, Notice } from '../../ui/status.tsx';
import { Prose } from '../../ui/text.tsx';
import { copyText, toast } from '../../ui/toast.tsx';
import { turnAddress } from '../sessions/address.ts';
import { Steps, TurnView } from '../sessions/turn-view.tsx';
import { Conflicts } from '../settings/sync.tsx';
import { EvidenceSection } from './evidence.tsx';
import { promoteAction } from './learn-dialogs.tsx';
import { t as learned } from './learned-words.ts';
import { NoteDialog } from './note-dialogs.tsx';
import { dismissAction, forgetAction, noteActions, type OnLeave } from './record-actions.tsx';
import { kindNames, t } from './words.ts';

type Props<Type extends OpenedRecord['type']> = { record: OpenedRecord & { type: Type }; onLeave: OnLeave };

function sourceFacts(record: Note | Turn | Fix): [string, ReactNode][] {
  const { project, branch, host, sessionId } = record;
  const turnId = 'turnId' in record ? record.turnId : 'prompt' in record ? record.id : undefined;
  const agent = host ? hostLabel(host) : 'repository' in record ? t.repository : t.you;
  return [
    [common.project, project ?? t.global],
    [common.branch, branch && <code>{branch}</code>],
    [
      t.recordedBy,
      sessionId ? (
        <a className="link" href={hrefOf('sessions', turnAddress(sessionId, turnId))}>
          {agent}
        </a>
      ) : (
        agent
      ),
    ],
    [t.machine, 'machine' in record && record.machine],
  ];
}

function copyActions(id: string, text: string): Action[] {
  return [
    { label: t.copyText, icon: Copy, keys: 'c', run: () => copyText(text) },
    { label: t.copyId, icon: Hash, run: () => copyText(id) },
  ];
}

function ChangedFiles({ files }: { files: string[] }): ReactNode {
  return files.length > 0 && <Notice tone="warn">{t.changedSince(files.join(', '))}</Notice>;
}

async function reinstate({ id, supersededBy }: Note): Promise<void> {
  await call('memory.supersede', { ids: [id], by: null });
  toast(t.reinstated, () => call('memory.supersede', { ids: [id], by: supersededBy }));
}

function NoteDetail({ record: { note, supersedes, evidence, changedFiles }, onLeave }: Props<'note'>): ReactNode {
  const { id, supersededBy } = note;
  const tags = note.tags.map((tag) => <Badge key={tag} label={tag} />);
  const older = supersedes.map((other) => (
    <a key={other} className="link" href={hrefOf('memory', other)}>
      {t.olderNote}
    </a>
  ));
  return (
    <>
      <DetailBar
        title={wordFor(kindNames, note.kind)}
        badge={note.pinned && !supersededBy && <Badge tone="accent" label={t.pinned} />}
      >
        <ActionBar
          shown={3}
          actions={[
            !note.repository && {
              label: common.edit,
              icon: Pencil,
              keys: 'e',
              run: () => openDialog(<NoteDialog note={note} />),
            },
            ...noteActions([note], onLeave),
            supersededBy
              ? { label: t.reinstate, icon: RotateCcw, run: () => reinstate(note) }
              : { label: t.supersede, icon: Replace, run: () => openDialog(<NoteDialog note={note} supersede />) },
            note.kind === 'rule' && !supersededBy && promoteAction(id),
            ...copyActions(id, note.content),
            forgetAction([id], onLeave, t.forgetTitle(1), supersedes.length > 0 ? t.forgetSuccessorHint : ''),
          ]}
        />
      </DetailBar>
      <Column>
        {note.repository && <Notice>{t.repositoryHint(note.file ?? '')}</Notice>}
        {note.archived && <Notice>{t.archivedHint}</Notice>}
        {supersededBy && (
          <Notice tone="warn" action={<Button label={t.openNewer} onPress={() => navigate('memory', supersededBy)} />}>
            {t.supersededHint}
          </Notice>
        )}
        <Prose text={note.content} />
        <Conflicts notes={note.otherTexts ? [note] : []} />
        <EvidenceSection evidence={evidence} />
        <ChangedFiles files={changedFiles} />
        <Facts
          facts={[
            [t.tags, tags.length > 0 && <span className="row wrap">{tags}</span>],
            [t.paths, note.paths.length > 0 && <code className="verbatim">{note.paths.join('\n')}</code>],
            [t.cues, note.cues.join(' · ')],
            ...sourceFacts(note),
            [t.readFrom, note.file && <code className="verbatim">{note.file}</code>],
            [t.recorded, formatDateTime(note.timestamp)],
            [t.updated, note.updatedAt !== note.timestamp && formatDateTime(note.updatedAt)],
            [t.supersedes, older.length > 0 && <span className="row wrap">{older}</span>],
          ]}
        />
      </Column>
    </>
  );
}

function TurnDetail({ record: { turn, changedFiles }, onLeave }: Props<'turn'>): ReactNode {
  return (
    <>
      <DetailBar title={kindNames.turn}>
        <ActionBar
          shown={1}
          actions={[
            {
              label: t.openSession,
              icon: MessagesSquare,
              keys: 'o',
              run: () => navigate('sessions', turnAddress(turn.sessionId, turn.id)),
            },
            ...copyActions(turn.id, `${turn.prompt}\n\n${turn.answer}`),
            forgetAction([turn.id], onLeave),
          ]}
        />
      </DetailBar>
      <Column key={turn.id}>
        <TurnView turn={turn} />
        <ChangedFiles files={changedFiles} />
        <Facts facts={[...sourceFacts(turn), [t.recorded, formatDateTime(turn.startedAt)]]} />
      </Column>
    </>
  );
}

function FixDetail({ record: { fix, pitfall, changedFiles }, onLeave }: Props<'fix'>): ReactNode {
  const { workaround, evidence, sessions, given } = pitfall;
  return (
    <>
      <DetailBar title={workaround ? learned.workaround : kindNames.fix}>
        <ActionBar
          shown={2}
          actions={[
            { label: t.openTurn, icon: MessageSquare, keys: 'o', run: () => navigate('memory', fix.turnId) },
            dismissAction(fix.id, onLeave),
            ...copyActions(fix.id, `${fix.error}\n\n${fix.summary}`),
          ]}
        />
      </DetailBar>
      <Column key={fix.id}>
        {workaround && <p>{learned.worksAround(workaround.plain, workaround.instead)}</p>}
        <Section title={t.error}>
          <Code>{`$ ${fix.command}\n${fix.error}`}</Code>
        </Section>
        <Section title={t.cure}>
          {fix.remarks.length > 0 && <q className="evidence-quote">{fix.remarks.join(' ')}</q>}
          <Steps steps={[...fix.steps, { type: 'command', command: fix.instead ?? fix.command, exitCode: 0 }]} />
        </Section>
        <EvidenceSection title={`${learned.metIn(sessions)} · ${learned.givenTo(given)}`} evidence={evidence} />
        <ChangedFiles files={changedFiles} />
        <Facts facts={[...sourceFacts(fix), [t.recorded, formatDateTime(fix.timestamp)]]} />
      </Column>
    </>
  );
}

function Detail({ id, onLeave }: { id: string; onLeave: OnLeave }): ReactNode {
  const query = useQuery('memory.get', { id }, ['memory', 'turns', 'projects'], { keep: true });
  return (
    <OutdatedContext value={query.outdated}>
      <Loaded query={query}>
        {(record) => {
          if (record.type === 'note') return <NoteDetail record={record} onLeave={onLeave} />;
          if (record.type === 'turn') return <TurnDetail record={record} onLeave={onLeave} />;
          return record.type === 'fix' ? <FixDetail record={record} onLeave={onLeave} /> : <Gone />;
        }}
      </Loaded>
    </OutdatedContext>
  );
}

/** Not drawn again at each keystroke of a search. */
export const RecordDetail = memoInLanguage(Detail);
