import { Sparkles } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Injection } from '../../../core/contract/recall.ts';
import type { Turn } from '../../../core/contract/turns.ts';
import { hrefOf } from '../../data/route.ts';
import { Button } from '../../ui/button.tsx';
import { Meta, StatusIcon } from '../../ui/status.tsx';
import { resultStatus } from './status.ts';
import { TurnView } from './turn-view.tsx';
import { t, triggerNames } from './words.ts';

const TURNS_AT_ONCE = 20;

function InjectionView({ injection: { trigger, reason, bytes, items } }: { injection: Injection }): ReactNode {
  return (
    <li>
      <StatusIcon tone="accent" icon={Sparkles} label="Mio" />
      <div className="injection">
        <Meta parts={[triggerNames[trigger], t.bytes(bytes), items.length === 0 && reason]} />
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

/** Turns and what Mio injected between them, oldest first. A long session starts with its last turns. */
export function Timeline({ turns, injections }: { turns: Turn[]; injections: Injection[] }): ReactNode {
  const [hidden, setHidden] = useState(Math.max(0, turns.length - TURNS_AT_ONCE));
  const shown = turns.slice(hidden);
  const from = hidden > 0 ? (shown[0]?.startedAt ?? '') : '';
  const entries = [
    ...shown.map((turn) => ({
      at: turn.startedAt,
      view: (
        <li key={turn.id}>
          <StatusIcon {...resultStatus(turn)} />
          <TurnView turn={turn} />
        </li>
      ),
    })),
    ...injections
      .filter(({ timestamp }) => timestamp >= from)
      .map((injection) => ({
        at: injection.timestamp,
        view: <InjectionView key={injection.id} injection={injection} />,
      })),
  ].sort((a, b) => a.at.localeCompare(b.at));
  const step = Math.min(hidden, TURNS_AT_ONCE);
  return (
    <>
      {hidden > 0 && <Button label={t.earlierTurns(step)} onPress={() => setHidden(hidden - step)} />}
      <ol className="timeline">{entries.map(({ view }) => view)}</ol>
    </>
  );
}
