import { type ReactNode, useEffect, useLayoutEffect, useRef } from 'react';
import { I18nProvider } from 'react-aria-components';
import type { Page } from '../../core/contract/bridge.ts';
import { desktop } from '../data/bridge.ts';
import { refresh, useQuery } from '../data/query.ts';
import { usePage } from '../data/route.ts';
import { SettingsContext, useSettings } from '../data/settings.ts';
import { locale, setLanguage } from '../language/language.ts';
import { HostsPage } from '../pages/hosts/hosts-page.tsx';
import { InboxPage } from '../pages/inbox/inbox-page.tsx';
import { InsightsPage } from '../pages/insights/insights-page.tsx';
import { MemoryPage } from '../pages/memory/memory-page.tsx';
import { OverviewPage } from '../pages/overview/overview-page.tsx';
import { ProcessesPage } from '../pages/processes/processes-page.tsx';
import { SessionsPage } from '../pages/sessions/sessions-page.tsx';
import { SettingsPage } from '../pages/settings/settings-page.tsx';
import { WelcomePage } from '../pages/welcome/welcome-page.tsx';
import { DialogHost } from '../ui/dialog.tsx';
import { Guard } from '../ui/guard.tsx';
import { useShortcuts } from '../ui/keys.tsx';
import { Failed, Loaded } from '../ui/states.tsx';
import { Toasts } from '../ui/toast.tsx';
import { ConnectionBanner } from './banner.tsx';
import { pageActions } from './commands.ts';
import { openPalette } from './palette.tsx';
import { Sidebar } from './sidebar.tsx';
import './app.css';

const VIEWS: Record<Page, () => ReactNode> = {
  overview: OverviewPage,
  inbox: InboxPage,
  memory: MemoryPage,
  sessions: SessionsPage,
  processes: ProcessesPage,
  hosts: HostsPage,
  insights: InsightsPage,
  settings: SettingsPage,
};

function Shell(): ReactNode {
  const page = usePage();
  const welcoming = !useSettings().onboarded && page === 'overview';
  const View = welcoming ? WelcomePage : VIEWS[page];
  useShortcuts([{ keys: 'mod+k', run: openPalette }, ...pageActions()]);
  // Not the app's own shortcut, since a job's terminal needs the same keys.
  useShortcuts(desktop ? [{ keys: 'mod+w', run: desktop.closeWindow }] : []);
  return (
    <div className="shell">
      {!welcoming && <Sidebar />}
      <main>
        <ConnectionBanner />
        <Guard key={page} fallback={(message, retry) => <Failed message={message} onRetry={retry} />}>
          <View />
        </Guard>
      </main>
      <DialogHost />
      <Toasts />
    </div>
  );
}

export function App(): ReactNode {
  const query = useQuery('settings.get', {}, ['settings']);
  const { language = 'system', theme = 'system' } = query.data ?? {};
  setLanguage(language);
  const lang = locale();
  useLayoutEffect(() => {
    document.documentElement.lang = lang;
    document.documentElement.dataset.theme = theme;
  }, [lang, theme]);
  // Answers are worded as they arrive, so those on screen are in the language of before.
  const wordedIn = useRef(lang);
  useEffect(() => {
    if (wordedIn.current !== lang) refresh();
    wordedIn.current = lang;
  }, [lang]);

  if (!query.data) {
    return (
      <div className="shell">
        <main>
          <ConnectionBanner />
          <Loaded query={query}>{() => null}</Loaded>
        </main>
      </div>
    );
  }
  return (
    <I18nProvider locale={lang}>
      <SettingsContext value={query.data}>
        <Shell />
      </SettingsContext>
    </I18nProvider>
  );
}
