import { ChevronsUpDown, CircleDot, CircleOff, CirclePause, RefreshCw, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import type { Page } from '../../core/contract/bridge.ts';
import { awaitsChoice } from '../../core/contract/settings.ts';
import { useAtom } from '../data/atom.ts';
import { connection } from '../data/bridge.ts';
import { useQuery } from '../data/query.ts';
import { hrefOf, usePage } from '../data/route.ts';
import { useSettings } from '../data/settings.ts';
import icon from '../icon.svg';
import { formatCompact, formatPercent } from '../language/format.ts';
import { useHosts } from '../pages/hosts/status.ts';
import { ActionMenu } from '../ui/actions.tsx';
import { Keys, keysLabel } from '../ui/keys.tsx';
import type { Status, Tone } from '../ui/status.tsx';
import { appActions, pageActions } from './commands.ts';
import { openPalette } from './palette.tsx';
import { t } from './words.ts';

function useHealth(): Status {
  const settings = useSettings();
  const { paused, observing } = settings;
  const { state } = useAtom(connection);
  const progress = useQuery('observer.progress', {}, ['observer']).data?.progress;
  if (state !== 'connected') return { tone: 'bad', icon: CircleOff, label: state === 'frozen' ? t.frozen : t.offline };
  if (paused || !observing) return { tone: 'warn', icon: CirclePause, label: paused ? t.paused : t.notObserving };
  if (awaitsChoice(settings)) return { tone: 'warn', icon: CirclePause, label: t.waiting };
  if (!progress) return { tone: 'good', icon: CircleDot, label: t.observing };
  return { tone: 'accent', icon: RefreshCw, label: t.reading(formatPercent(progress.done / (progress.total || 1))) };
}

function useCounts(): Partial<Record<Page, [count: number | undefined, tone: Tone]>> {
  const summary = useQuery('watches.summary', { all: true }, ['watches', 'events']).data;
  const approvals = useQuery('approvals.list', {}, ['approvals']).data?.approvals.length;
  const jobs = useQuery('jobs.list', { all: true, running: true }, ['jobs']).data?.jobs.length ?? 0;
  const broken = useHosts().data?.hosts.filter(({ state }) => state === 'needs-repair').length;
  return {
    inbox: [summary?.unreadEvents, 'accent'],
    processes: approvals ? [approvals, 'warn'] : [jobs + (summary?.active ?? 0), 'plain'],
    hosts: [broken, 'bad'],
  };
}

export function Sidebar(): ReactNode {
  const current = usePage();
  const settings = useSettings();
  const { tone, icon: HealthIcon, label: health } = useHealth();
  const counts = useCounts();
  return (
    <nav className="sidebar" aria-label={t.navigation}>
      <div className="brand">
        <img src={icon} alt="" />
        <span className="sidebar-label">Mio</span>
      </div>
      <button type="button" className="sidebar-item sidebar-search" title={t.palette} onClick={openPalette}>
        <Search />
        <span className="sidebar-label">{t.search}</span>
        <Keys keys="mod+k" />
      </button>
      {pageActions().map(({ page, label, icon: Icon, keys }) => {
        const [count, countTone] = counts[page] ?? [];
        return (
          <a
            key={page}
            className="sidebar-item"
            href={hrefOf(page)}
            title={`${label} (${keysLabel(keys)})`}
            aria-current={page === current ? 'page' : undefined}
          >
            <Icon />
            <span className="sidebar-label">{label}</span>
            {count ? (
              <span className="sidebar-count" data-tone={countTone}>
                {formatCompact(count)}
              </span>
            ) : null}
          </a>
        );
      })}
      <span className="grow" />
      <ActionMenu actions={appActions(settings)}>
        <Button className="sidebar-item sidebar-health" data-tone={tone}>
          <HealthIcon />
          <span className="sidebar-label truncate">{health}</span>
          <ChevronsUpDown />
        </Button>
      </ActionMenu>
    </nav>
  );
}
