import { ArrowDownToLine, Copy } from 'lucide-react';
import { type CSSProperties, type ReactNode, useRef, useState } from 'react';
import type { Job } from '../../../core/contract/jobs.ts';
import { Button } from '../../ui/button.tsx';
import { SearchField } from '../../ui/fields.tsx';
import { Meta } from '../../ui/status.tsx';
import { copyText } from '../../ui/toast.tsx';
import { Line, plainText } from './log-line.tsx';
import { type Log, MAX_LINES, useLog } from './use-log.ts';
import { t } from './words.ts';

/** How far from the end the log still counts as followed. */
const SLACK_PX = 12;

function LogStart({ log: { page, hasEarlier, loadEarlier }, search }: { log: Log; search: string }): ReactNode {
  if (!page) return null;
  if (page.lines.length === 0) return search ? t.noLines : !page.partial && (page.live ? t.noOutputYet : t.noOutput);
  if (!hasEarlier) return page.dropped > 0 && t.dropped(page.dropped);
  return page.lines.length >= MAX_LINES ? t.searchEarlier : <Button label={t.earlier} onPress={loadEarlier} />;
}

export function LogView({ job }: { job: Job }): ReactNode {
  const [search, setSearch] = useState('');
  const [following, setFollowing] = useState(true);
  const log = useLog(job, search, following);
  const { page, failure } = log;
  const scroller = useRef<HTMLDivElement>(null);
  const lines = page?.lines ?? [];

  function follow(): void {
    scroller.current?.scrollTo({ top: 0 });
    setFollowing(true);
  }

  function searchFor(text: string): void {
    setSearch(text);
    follow();
  }

  return (
    <div className="log-view">
      <div className="toolbar">
        <SearchField label={t.searchLog} value={search} onChange={searchFor} />
        <Meta parts={[page && t.lines(page.total)]} />
        <Button label={t.copyLog} icon={Copy} iconOnly variant="quiet" onPress={() => copyText(plainText(lines))} />
      </div>
      <div
        ref={scroller}
        className="log"
        role="log"
        aria-label={t.log}
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard
        tabIndex={0}
        style={{ '--digits': `${page?.total ?? 0}`.length } as CSSProperties}
        onScroll={({ currentTarget }) => setFollowing(currentTarget.scrollTop > -SLACK_PX)}
      >
        <div className="log-lines">
          <div className="log-note">
            <LogStart log={log} search={search} />
          </div>
          {lines.map((line) => (
            <Line key={line.n} line={line} search={search} />
          ))}
          {page?.partial && !search && <Line line={{ n: 0, text: page.partial }} search="" />}
          <div className="log-note">{failure}</div>
        </div>
      </div>
      {!following && (
        <div className="log-follow">
          <Button label={t.follow} icon={ArrowDownToLine} onPress={follow} />
        </div>
      )}
    </div>
  );
}
