import { app, nativeTheme } from 'electron';
import type { Log } from '../core/base/system/log.ts';
import { type Machine, ownAppImage } from '../core/base/system/machine.ts';
import { reasonOf, toFailure } from '../core/contract/errors.ts';
import { word } from '../core/contract/message.ts';
import { setAppMenu } from './app-menu.ts';
import { desktopActions } from './desktop-actions.ts';
import { followRuntime } from './follow.ts';
import { serveIpc } from './ipc.ts';
import { HIDDEN_FLAG, type LoginItem, loginItem } from './login-item.ts';
import { deservesNotice } from './notices.ts';
import { startNotifier } from './notifications.ts';
import { askBeforeDockQuits, quitApp } from './quit.ts';
import { lockDownSession } from './session.ts';
import { userEnv } from './shell-env.ts';
import { superviseRuntime } from './supervisor.ts';
import { createTray } from './tray.ts';
import { hasTrayHost } from './tray-host.ts';
import { type Snapshot, type TrayAction, trayView } from './tray-model.ts';
import { createMainWindow } from './window.ts';
import { wordsFor } from './words.ts';

/** Mutes run out and deadlines pass without any change in the store. */
const REDRAW_MS = 60_000;

function ownLoginItem(machine: Machine): LoginItem {
  const { executable } = machine;
  const flags = process.argv.filter((word) => word === '--no-sandbox' || word === '--disable-gpu');
  if (app.isPackaged) return loginItem(machine, app, [ownAppImage(machine) ?? executable]);
  return loginItem(machine, app, [executable, ...flags, app.getAppPath()]);
}

/** Wires the tray, the notifications and the window to the runtime. */
export function startApp(machine: Machine, log: Log): void {
  lockDownSession(machine);
  let env = machine.env;
  let snapshot: Snapshot | undefined;
  let loginStacksAreDue = false;
  const words = () => wordsFor(snapshot?.settings.language ?? 'system', app.getLocale());
  const window = createMainWindow(machine);
  const login = ownLoginItem(machine);
  const notifier = startNotifier(machine, log, words, window.show);

  const runtime = superviseRuntime(machine, () => ({ door: 'window', cwd: null, env: { ...env } }), {
    wordings: () => words().messages,
    onChange(topics) {
      window.push({ type: 'changed', topics });
      follower.refresh(topics);
    },
    onHealth(health) {
      window.push({ type: 'connection', ...health });
      if (health.reason) log.error('The runtime is down', word(health.reason));
      draw();
      if (health.state !== 'connected') return;
      follower.refresh();
      // Stays open until the connection ends, which is how the runtime knows that someone can answer approvals.
      runtime.invoke('approvals.attend', {}).catch(() => {});
      if (!loginStacksAreDue) return;
      loginStacksAreDue = false;
      runtime.invoke('stacks.login', {}).catch((error) => log.error('Starting stacks at login failed', error));
    },
  });
  const follower = followRuntime(runtime.invoke, {
    onRead(read, events) {
      snapshot = read;
      if (nativeTheme.themeSource !== read.settings.theme) nativeTheme.themeSource = read.settings.theme;
      notifier.announce(events.filter((event) => deservesNotice(event, read.settings, machine.now())));
      draw();
    },
    onError: (error) =>
      toFailure(error).code === 'runtime_unavailable' || log.error('The tray could not be updated', error),
  });

  let quitting: Promise<void> | undefined;
  function quit(): Promise<void> {
    quitting ??= quitApp(machine, runtime, words()).finally(() => {
      quitting = undefined;
    });
    return quitting;
  }

  /** A job that failed has raised its own notification. */
  async function startStack(id: string): Promise<void> {
    const unstarted = (await runtime.invoke('stacks.up', { id })).failures.find(({ jobId }) => jobId === null);
    if (unstarted) throw new Error(unstarted.message);
  }

  async function perform(action: TrayAction): Promise<unknown> {
    switch (action.type) {
      case 'open':
        return window.show(action.route);
      case 'job':
        return runtime.invoke(action.operation, { id: action.id });
      case 'stack':
        return action.operation === 'stacks.up'
          ? startStack(action.id)
          : runtime.invoke('stacks.down', { id: action.id });
      case 'settings':
        return runtime.invoke('settings.update', action.changes);
      case 'mute':
        return runtime.invoke('settings.update', { mutedUntil: new Date(machine.now() + action.forMs).toISOString() });
      case 'launch-at-login':
        return watchedLogin.set(action.enabled);
      case 'start-runtime':
        return runtime.start();
      case 'quit':
        return quit();
    }
  }

  const drawTray = createTray(machine, (action) =>
    perform(action).catch((error) => {
      notifier.show({
        title: words().actionFailed,
        body: word(reasonOf(error), words().messages),
        route: { page: 'overview' },
      });
      draw();
    }),
  );
  function draw(): void {
    const launchAtLogin = login.state() !== 'off';
    drawTray(
      trayView({ connection: runtime.health().state, snapshot, launchAtLogin, words: words(), now: machine.now() }),
    );
  }
  const watchedLogin: LoginItem = {
    state: login.state,
    set(enabled) {
      login.set(enabled);
      draw();
    },
  };

  serveIpc(window, runtime, desktopActions({ window, runtime, login: watchedLogin, quit }));
  setAppMenu(machine.platform, words(), quit);
  draw();
  const redraw = setInterval(draw, REDRAW_MS);
  void userEnv(machine).then((found) => {
    env = found;
    window.push({ type: 'changed', topics: ['hosts'] });
  });

  app.on('second-instance', (_, argv) => argv.includes(HIDDEN_FLAG) || window.show());
  app.on('activate', () => window.show());
  // Without a tray, nothing would show that Mio is still there. At login, the tray can come up after Mio.
  app.on('window-all-closed', async () => (await hasTrayHost(machine)) || quit());
  if (machine.platform === 'darwin') askBeforeDockQuits(quit);
  app.on('will-quit', () => {
    clearInterval(redraw);
    notifier.dispose();
    runtime.dispose();
  });

  const atLogin =
    process.argv.includes(HIDDEN_FLAG) ||
    (machine.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin);
  loginStacksAreDue = atLogin;
  if (atLogin) app.dock?.hide();
  else window.show();
}
