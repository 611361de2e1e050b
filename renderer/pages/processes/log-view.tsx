import { ArrowDownToLine, Copy } from 'lucide-react';
import { type CSSProperties, Fragment, type ReactNode, useCallback, useLayoutEffect, useRef, useState } from 'react';
import type { Job } from '../../../core/contract/jobs.ts';
import { Button } from '../../ui/button.tsx';
import { SearchField } from '../../ui/fields.tsx';
import { Meta } from '../../ui/status.tsx';
import { copyText } from '../../ui/toast.tsx';
import { Line, plainText } from './log-line.tsx';
import { type Log, type LogPlace, MAX_LINES, useLog } from './use-log.ts';
import { t } from './words.ts';

/** How far from the end the log still counts as followed. */
const SLACK_PX = 12;

interface LogStartProps {
  log: Log;
  search: string;
  onOpen(line: number): void;
}

function LogStart({ log: { page, hasEarlier, loadEarlier }, search, onOpen }: LogStartProps): ReactNode {
  if (!page) return null;
  const [first] = page.lines;
  if (!first) return search ? t.noLines : !page.partial && (page.live ? t.noOutputYet : t.noOutput);
  if (!hasEarlier) return page.dropped > 0 && t.dropped(page.dropped);
  if (page.lines.length < MAX_LINES) return <Button label={t.earlier} onPress={loadEarlier} />;
  return search ? t.narrowSearch : <Button label={t.earlier} onPress={() => onOpen(first.n)} />;
}

const placeAt = (opened: number | undefined): LogPlace => ({ search: '', following: opened === undefined, opened });

export function LogView({ job, line: linked }: { job: Job; line: number | undefined }): ReactNode {
  const [place, setPlace] = useState(placeAt(linked));
  const { search, following, opened } = place;
  const log = useLog(job, place);
  const { page, failure } = log;
  const scroller = useRef<HTMLDivElement>(null);
  const lines = page?.lines ?? [];
  const last = lines.at(-1)?.n ?? 0;
  const hasLater = opened !== undefined && last < (page?.total ?? 0);
  const open = useCallback((line: number) => setPlace(placeAt(line)), []);

  // Earlier lines leave the last one as it is, so they do not bring the view back here.
  useLayoutEffect(() => {
    if (opened !== undefined && last > 0)
      scroller.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'center' });
  }, [opened, last, page?.next]);

  function follow(text = search): void {
    scroller.current?.scrollTo({ top: 0 });
    setPlace({ ...placeAt(undefined), search: text });
  }

  function noteScroll(top: number): void {
    const isAtEnd = top > -SLACK_PX;
    if (opened === undefined && isAtEnd !== following)
      setPlace((now) => ({ ...now, following: now.opened === undefined && isAtEnd }));
  }

  return (
    <div className="log-view">
      <div className="toolbar">
        <SearchField label={t.searchLog} value={search} onChange={follow} />
        <Meta parts={[search && t.hits(lines.length, log.hasEarlier), page && t.lines(page.total)]} />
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
        onScroll={({ currentTarget }) => noteScroll(currentTarget.scrollTop)}
      >
        <div className="log-lines">
          <div className="log-note">
            <LogStart log={log} search={search} onOpen={open} />
          </div>
          {lines.map((line) => (
            <Fragment key={line.n}>
              {line.n > 1 && line.n === job.firstLine && !search && <div className="log-divider">{t.latestRun}</div>}
              <Line line={line} search={search} opened={line.n === opened} onOpen={search ? open : undefined} />
            </Fragment>
          ))}
          {page?.partial && !search && !hasLater && <Line line={{ n: 0, text: page.partial }} search="" />}
          <div className="log-note">
            {failure ?? (hasLater && <Button label={t.later} onPress={() => open(last)} />)}
          </div>
        </div>
      </div>
      {!following && (
        <div className="log-follow">
          <Button label={t.follow} icon={ArrowDownToLine} onPress={() => follow()} />
        </div>
      )}
    </div>
  );
}
