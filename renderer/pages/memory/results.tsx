import { type LucideIcon, MessageSquare, Pin, StickyNote, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { RecordType, SearchResult } from '../../../core/contract/memory.ts';
import { wordFor } from '../../language/language.ts';
import { memoInLanguage } from '../../language/memo.tsx';
import { Meta, StatusIcon, Time } from '../../ui/status.tsx';
import { Marked } from '../../ui/text.tsx';
import { kindNames, t } from './words.ts';

export const RESULT_HEIGHT = 72;
export const RECORD_ICONS: Record<RecordType, LucideIcon> = { note: StickyNote, turn: MessageSquare, fix: Wrench };

/** A row shows two short lines, so the excerpt starts at most this far before its first match. */
const LEAD = 36;

function Excerpt({ result: { content, highlights = [] } }: { result: SearchResult }): ReactNode {
  const first = highlights[0]?.[0] ?? 0;
  if (first <= LEAD * 1.5) return <Marked text={content} ranges={highlights} />;
  const space = content.indexOf(' ', first - LEAD);
  const cut = space >= 0 && space < first ? space + 1 : first;
  const ranges = highlights.map(([start, end]) => [start - cut + 1, end - cut + 1] as const);
  return <Marked text={`…${content.slice(cut)}`} ranges={ranges} />;
}

function Result({ result }: { result: SearchResult }): ReactNode {
  const { type, kind, project, host, pinned, supersededBy } = result;
  const Icon = RECORD_ICONS[type];
  return (
    <>
      <span className="list-icon result-icon">
        {pinned ? <StatusIcon tone="accent" icon={Pin} label={t.pinned} /> : <Icon />}
      </span>
      <span className="result-text" data-superseded={supersededBy}>
        <Excerpt result={result} />
      </span>
      <span className="result-meta">
        <Meta
          parts={[
            supersededBy ? t.superseded : wordFor(kindNames, kind ?? type),
            project ?? (type === 'note' && t.global),
            result.repository ? t.repository : host && hostLabel(host),
          ]}
        />
      </span>
      <span className="list-end">
        <Time at={result.timestamp} />
      </span>
    </>
  );
}

export const ResultRow = memoInLanguage(Result);
