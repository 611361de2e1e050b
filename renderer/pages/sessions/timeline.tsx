import { Sparkles } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Injection } from '../../../core/contract/recall.ts';
import type { Turn } from '../../../core/contract/turns.ts';
import type { Handoff } from '../../../core/contract/wakes.ts';
import { hrefOf } from '../../data/route.ts';
import { Button } from '../../ui/button.tsx';
import { Meta, StatusIcon } from '../../ui/status.tsx';
import { HandoffView } from './handoff-view.tsx';
import { resultStatus } from './status.ts';
import { TurnView } from './turn-view.tsx';
import { t, triggerNames } from './words.ts';

const TURNS_AT_ONCE = 20;

function InjectionView({ injection: { trigger, bytes, items } }: { injection: Injection }): ReactNode {
  return (
    <li>
      <StatusIcon tone="accent" icon={Sparkles} label="Mio" />
      <div className="injection">
        <Meta parts={[triggerNames[trigger], t.bytes(bytes)]} />
        {items.map((item) => (
          <a key={item.id} href={hrefOf('memory', item.id)}>
            <span className="truncate">{item.preview}</span>
            <Meta parts={[item.reason]} />
          </a>
        ))}
      </div>
    </li>
  );
}

function TurnEntry({ turn, isSought }: { turn: Turn; isSought: boolean }): ReactNode {
  return (
    <li aria-current={isSought || undefined}>
      <StatusIcon {...resultStatus(turn)} />
      <TurnView turn={turn} />
    </li>
  );
}

interface TimelineProps {
  turns: Turn[];
  turnId: string | undefined;
  injections: Injection[];
  handoffs: Handoff[];
}

/**
 * Turns, with what Mio injected and handed over between them, oldest first. It starts at `turnId`, where what loads
 * later cannot push that turn away. Without one, a long session starts with its last turns.
 */
export function Timeline({ turns, turnId, injections, handoffs }: TimelineProps): ReactNode {
  const sought = turns.findIndex(({ id }) => id === turnId);
  const [hidden, setHidden] = useState(sought < 0 ? Math.max(0, turns.length - TURNS_AT_ONCE) : sought);
  const [end, setEnd] = useState(sought < 0 ? Infinity : sought + TURNS_AT_ONCE);
  const shown = turns.slice(hidden, end);
  const from = hidden > 0 ? (shown[0]?.startedAt ?? '') : '';
  const until = turns[end]?.startedAt;
  const isReceived = ({ toSessionId }: Handoff) => toSessionId === turns[0]?.sessionId;
  const hasHandoffText = handoffs.some(isReceived);
  const entries = [
    ...shown.map((turn) => ({
      at: turn.startedAt,
      view: <TurnEntry key={turn.id} turn={turn} isSought={turn.id === turnId} />,
    })),
    ...injections
      .filter(({ trigger }) => trigger !== 'handoff' || !hasHandoffText)
      .map((injection) => ({
        at: injection.timestamp,
        view: <InjectionView key={injection.id} injection={injection} />,
      })),
    ...handoffs
      .filter(({ status }) => status !== 'cancelled')
      .map((handoff) => ({
        at: (isReceived(handoff) && handoff.takenAt) || handoff.createdAt,
        view: <HandoffView key={handoff.id} handoff={handoff} isReceived={isReceived(handoff)} />,
      })),
  ]
    .filter(({ at }) => at >= from && (!until || at <= until))
    .sort((a, b) => a.at.localeCompare(b.at));
  const step = Math.min(hidden, TURNS_AT_ONCE);
  const later = Math.min(turns.length - end, TURNS_AT_ONCE);
  return (
    <>
      {hidden > 0 && <Button label={t.earlierTurns(step)} onPress={() => setHidden(hidden - step)} />}
      <ol className="timeline">{entries.map(({ view }) => view)}</ol>
      {later > 0 && <Button label={t.laterTurns(later)} onPress={() => setEnd(end + TURNS_AT_ONCE)} />}
    </>
  );
}
