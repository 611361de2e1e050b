import { Copy } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { DesktopActions, DesktopState } from '../../../core/contract/bridge.ts';
import { call, desktop, received } from '../../data/bridge.ts';
import { useQuery } from '../../data/query.ts';
import { changeSettings, useSettings } from '../../data/settings.ts';
import { Button } from '../../ui/button.tsx';
import { optionsOf, Select, Switch } from '../../ui/fields.tsx';
import { Card, CardRow, Facts, Section } from '../../ui/layout.tsx';
import { attempt, copyText, toast } from '../../ui/toast.tsx';
import { SelectRow, SwitchRow } from './rows.tsx';
import { t } from './words.ts';

function DashboardRow(): ReactNode {
  const { data, reload } = useQuery('dashboard.status', {}, []);
  const url = data?.url;
  return (
    <CardRow title={t.dashboard} hint={t.dashboardHint}>
      {url && <Button label={t.copyAddress} onPress={() => copyText(url)} />}
      <Switch
        label={t.dashboard}
        value={Boolean(url)}
        onChange={(on) => call(on ? 'dashboard.start' : 'dashboard.stop', {}).then(reload)}
      />
    </CardRow>
  );
}

function AppSettings({ app }: { app: DesktopActions }): ReactNode {
  const [state, setState] = useState<DesktopState>();
  useEffect(() => void attempt(() => app.state().then(setState)), [app]);

  async function addToPath(): Promise<void> {
    toast(received(await app.addCommandToPath()).message);
    setState(await app.state());
  }

  return (
    <Section title={t.app}>
      <Card>
        <SwitchRow
          label={t.login}
          hint={state?.launchAtLogin === 'needs-approval' ? t.loginApproval : t.loginHint}
          value={state !== undefined && state.launchAtLogin !== 'off'}
          onChange={async (on) => setState(received(await app.setLaunchAtLogin(on)))}
        />
        <CardRow title={t.commandLine} hint={state?.commandOnPath ? t.onPath : t.offPath}>
          {state?.commandOnPath === false && <Button label={t.addToPath} onPress={addToPath} />}
        </CardRow>
        <DashboardRow />
        <CardRow title={t.quit} hint={t.quitHint}>
          <Button label={t.quit} onPress={() => app.quit()} />
        </CardRow>
      </Card>
    </Section>
  );
}

/** Each language goes by its own name, so that it can be found from the other. */
export function LanguageSelect({ filter }: { filter?: boolean }): ReactNode {
  const options = [
    ['system', filter ? t.language : t.system],
    ['en', 'English'],
    ['zh-CN', '简体中文'],
  ] as const;
  return (
    <Select
      filter={filter}
      label={t.language}
      options={options}
      value={useSettings().language}
      onChange={(language) => changeSettings({ language })}
    />
  );
}

const UPGRADE_COMMANDS = { app: undefined, npm: 'mio upgrade', clone: 'git pull && npm start' };

function Upgrading(): ReactNode {
  const copy = useQuery('package.status', {}, []).data?.copy;
  if (!copy) return null;
  const command = UPGRADE_COMMANDS[copy];
  const steps = { app: t.upgradeApp, npm: t.upgradeCommand, clone: t.upgradeClone }[copy];
  return (
    <Card>
      <CardRow
        title={t.upgrading}
        hint={
          <>
            <p>{steps}</p>
            <p>{t.upgradeHint}</p>
          </>
        }
      >
        {command && (
          <>
            <code>{command}</code>
            <Button label={t.copyCommand} icon={Copy} iconOnly variant="quiet" onPress={() => copyText(command)} />
          </>
        )}
      </CardRow>
    </Card>
  );
}

export function General(): ReactNode {
  const settings = useSettings();
  const info = useQuery('runtime.info', {}, []).data;
  return (
    <>
      <Section title={t.appearance}>
        <Card>
          <SelectRow
            label={t.theme}
            options={optionsOf(['system', 'light', 'dark'], t)}
            value={settings.theme}
            onChange={(theme) => changeSettings({ theme })}
          />
          <CardRow title={t.language}>
            <LanguageSelect />
          </CardRow>
        </Card>
      </Section>
      {desktop && <AppSettings app={desktop} />}
      <Section title={t.about}>
        <Facts
          facts={[
            [t.version, info?.version],
            [t.home, info && <code>{info.home}</code>],
          ]}
        />
        <Upgrading />
      </Section>
    </>
  );
}
