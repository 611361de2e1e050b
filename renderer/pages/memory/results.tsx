import { type LucideIcon, MessageSquare, Pin, StickyNote, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { RecordType, SearchResult } from '../../../core/contract/memory.ts';
import { wordFor } from '../../language/language.ts';
import { memoInLanguage } from '../../language/memo.tsx';
import { Meta, StatusIcon, Time } from '../../ui/status.tsx';
import { Marked, type Range } from '../../ui/text.tsx';
import { kindNames, t } from './words.ts';

export const RESULT_HEIGHT = 72;
export const RECORD_ICONS: Record<RecordType, LucideIcon> = { note: StickyNote, turn: MessageSquare, fix: Wrench };

/** A row shows two short lines, so the excerpt starts at most this far before its first match. */
const LEAD = 36;

interface ExcerptProps {
  content: string;
  highlights?: readonly Range[] | undefined;
}

/** The text with an ellipsis in the place of `gap`. */
function Elided({ content, highlights = [], gap: [from, to] }: ExcerptProps & { gap: Range }): ReactNode {
  const shift = to - from - 1;
  const ranges = highlights.flatMap(([start, end]): Range[] => {
    if (end <= from) return [[start, end]];
    return start >= to ? [[start - shift, end - shift]] : [];
  });
  return <Marked text={`${content.slice(0, from)}…${content.slice(to)}`} ranges={ranges} />;
}

export function Excerpt({ content, highlights = [], lead = LEAD }: ExcerptProps & { lead?: number }): ReactNode {
  const first = highlights[0]?.[0] ?? 0;
  if (first <= lead * 1.5) return <Marked text={content} ranges={highlights} />;
  const space = content.indexOf(' ', first - lead);
  return (
    <Elided content={content} highlights={highlights} gap={[0, space >= 0 && space < first ? space + 1 : first]} />
  );
}

/** A fix's text begins with its command, which must leave room for the error. */
function FixExcerpt({ content, highlights = [] }: ExcerptProps): ReactNode {
  const commandEnd = content.indexOf('` failed');
  if (commandEnd <= LEAD || (highlights[0]?.[0] ?? 0) > LEAD)
    return <Excerpt content={content} highlights={highlights} />;
  return <Elided content={content} highlights={highlights} gap={[LEAD / 1.5, commandEnd]} />;
}

function Result({ result }: { result: SearchResult }): ReactNode {
  const { type, kind, project, host, pinned, supersededBy, outdatedBy, content, highlights } = result;
  const Icon = RECORD_ICONS[type];
  const Text = type === 'fix' ? FixExcerpt : Excerpt;
  return (
    <>
      <span className="list-icon result-icon">
        {pinned ? <StatusIcon tone="accent" icon={Pin} label={t.pinned} /> : <Icon />}
      </span>
      <span className="result-text" data-superseded={supersededBy ?? outdatedBy}>
        <Text content={content} highlights={highlights} />
      </span>
      <span className="result-meta">
        <Meta
          parts={[
            supersededBy ? t.superseded : outdatedBy ? t.outdated : wordFor(kindNames, kind ?? type),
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
