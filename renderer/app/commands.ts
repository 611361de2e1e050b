import {
  Bell,
  BellOff,
  Blocks,
  BookOpen,
  ChartColumn,
  Settings as Cog,
  Eye,
  House,
  Inbox,
  type LucideIcon,
  MessagesSquare,
  Moon,
  Pause,
  Play,
  Power,
  SquareTerminal,
  Stethoscope,
  Sun,
} from 'lucide-react';
import type { Page } from '../../core/contract/bridge.ts';
import { awaitsChoice, type Settings } from '../../core/contract/settings.ts';
import { call, desktop } from '../data/bridge.ts';
import { navigate, PAGES } from '../data/route.ts';
import { changeSettings, isMuted, muteForAnHour } from '../data/settings.ts';
import { pageNames } from '../language/common.ts';
import { newNoteAction } from '../pages/memory/note-dialogs.tsx';
import { startActions } from '../pages/processes/start-actions.tsx';
import { whyAction } from '../pages/sessions/why-dialog.tsx';
import { type Action, applicable } from '../ui/actions.tsx';
import { t } from './words.ts';

const ICONS: Record<Page, LucideIcon> = {
  overview: House,
  inbox: Inbox,
  memory: BookOpen,
  sessions: MessagesSquare,
  processes: SquareTerminal,
  hosts: Blocks,
  insights: ChartColumn,
  settings: Cog,
};

export function pageActions(): (Action & { page: Page; keys: string })[] {
  return PAGES.map((page, index) => ({
    page,
    label: pageNames[page],
    icon: ICONS[page],
    keys: page === 'settings' ? 'mod+,' : `mod+${index + 1}`,
    run: () => navigate(page),
  }));
}

/** What the tray's menu offers, for desktops that have no tray. */
export function appActions(settings: Settings): Action[] {
  return applicable([
    settings.paused
      ? { label: t.resume, icon: Play, run: () => changeSettings({ paused: false }) }
      : { label: t.pause, icon: Pause, run: () => changeSettings({ paused: true }) },
    (!settings.observing || awaitsChoice(settings)) && {
      label: t.startObserving,
      icon: Eye,
      run: () => call('observer.start', {}),
    },
    isMuted(settings)
      ? { label: t.unmute, icon: Bell, run: () => changeSettings({ mutedUntil: null }) }
      : { label: t.mute, icon: BellOff, run: muteForAnHour },
    { label: t.doctor, icon: Stethoscope, run: () => navigate('settings', 'doctor') },
    desktop !== undefined && { label: t.quit, icon: Power, run: () => desktop?.quit() },
  ]);
}

export function globalActions(settings: Settings): Action[] {
  return applicable([
    ...[newNoteAction(), whyAction(), ...startActions()].map((action) => ({ ...action, keys: undefined })),
    settings.theme !== 'light' && { label: t.lightTheme, icon: Sun, run: () => changeSettings({ theme: 'light' }) },
    settings.theme !== 'dark' && { label: t.darkTheme, icon: Moon, run: () => changeSettings({ theme: 'dark' }) },
    ...appActions(settings),
  ]);
}
