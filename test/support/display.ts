import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import dbus from '@homebridge/dbus-native';

const WATCHER = 'org.kde.StatusNotifierWatcher';

const DUNST_SETTINGS = `[global]
width = 380
offset = 12x44
font = sans 10
markup = full
${['low', 'normal', 'critical'].map((urgency) => `[urgency_${urgency}]\ntimeout = 0\nbackground = "#26292e"`).join('\n')}
`;

/** No service folders, so that nothing else on the machine is started on demand. */
const busSettings = (socket) => `<busconfig><type>session</type><listen>unix:path=${socket}</listen>
<policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy></busconfig>`;

/** The tray as a panel sees it: the StatusNotifier watcher, and the menu of the item that registers with it. */
async function hostTray(bus, ask) {
  let item: { destination: string; path: string } | undefined;
  bus.connection.on('message', ({ member, sender, body }) => {
    if (member !== 'RegisterStatusNotifierItem') return;
    item = { destination: sender, path: /\/.*/.exec(body[0])?.[0] ?? '/StatusNotifierItem' };
  });
  bus.exportInterface(
    { RegisterStatusNotifierItem: () => null, IsStatusNotifierHostRegistered: true },
    '/StatusNotifierWatcher',
    {
      name: WATCHER,
      methods: { RegisterStatusNotifierItem: ['s', ''] },
      properties: { IsStatusNotifierHostRegistered: 'b' },
      signals: {},
    },
  );
  await new Promise((done) => bus.requestName(WATCHER, 0, done));

  async function askMenu(member, signature, body) {
    const get = { ...item, interface: 'org.freedesktop.DBus.Properties', member: 'Get', signature: 'ss' };
    const [[, [path]]] = await ask({ ...get, body: ['org.kde.StatusNotifierItem', 'Menu'] });
    return ask({ destination: item.destination, path, interface: 'com.canonical.dbusmenu', member, signature, body });
  }

  function flatten([, , children], parents) {
    return children.flatMap(([, [child]]) => {
      const label = child[1].find(([name]) => name === 'label')?.[1][1][0];
      if (!label) return [];
      const path = [...parents, label.replace(/_(.)/g, '$1')];
      return [{ id: child[0], path: path.join(' > ') }, ...flatten(child, path)];
    });
  }

  const entries = async () => (item ? flatten((await askMenu('GetLayout', 'iias', [0, -1, []]))[1], []) : []);

  /** A menu that is drawn anew has new ids, and refuses a click on an old one. */
  async function click(pattern) {
    const entry = (await entries()).find(({ path }) => pattern.test(path));
    if (!entry) throw new Error(`No tray item matches ${pattern}.`);
    try {
      await askMenu('Event', 'isvu', [entry.id, 'clicked', ['i', 0], 0]);
    } catch (error) {
      if ((await entries()).some(({ id }) => id === entry.id)) throw error;
      await click(pattern);
    }
  }

  return {
    /** Every label; one in a submenu reads `Parent > Child`. */
    labels: async () => (await entries()).map(({ path }) => path),
    click,
  };
}

/** A private X display and session bus with a notification daemon and a tray host, gone with the sandbox. */
export async function startDisplay(box, { size = '1280x800', withTray = true } = {}) {
  const env = { ...box.env };
  function start(command, words) {
    const child = spawn(command, words, { env, stdio: ['ignore', 'pipe', 'ignore'] });
    const exited = once(child, 'exit');
    box.onDispose(() => child.kill() && exited);
    return child;
  }
  const firstLine = async (child) => `${(await once(child.stdout, 'data'))[0]}`.trim();

  const xvfb = start('Xvfb', ['-displayfd', '1', '-screen', '0', `${size}x24`, '-nolisten', 'tcp', '-noreset']);
  env.DISPLAY = `:${await firstLine(xvfb)}`;
  const settings = box.write('desktop/bus.conf', busSettings(join(box.home, 'desktop', 'bus')));
  env.DBUS_SESSION_BUS_ADDRESS = await firstLine(
    start('dbus-daemon', [`--config-file=${settings}`, '--print-address']),
  );

  const bus = dbus.sessionBus({ busAddress: env.DBUS_SESSION_BUS_ADDRESS });
  bus.connection.on('error', () => {});
  box.onDispose(() => bus.connection.end());
  const ask = (message) =>
    new Promise((resolve, reject) => {
      bus.invoke(message, (error, ...values) => (error ? reject(new Error(JSON.stringify(error))) : resolve(values)));
    });

  let printed = '';
  const dunst = start('stdbuf', ['-oL', 'dunst', '-print', '-config', box.write('desktop/dunstrc', DUNST_SETTINGS)]);
  dunst.stdout.setEncoding('utf8').on('data', (text) => {
    printed += text;
  });
  const dunstctl = (...words) => execFileSync('dunstctl', words, { env, stdio: 'pipe' });
  const hasOwner = {
    destination: 'org.freedesktop.DBus',
    path: '/',
    interface: 'org.freedesktop.DBus',
    member: 'NameHasOwner',
  };
  while (!(await ask({ ...hasOwner, signature: 's', body: ['org.freedesktop.Notifications'] }))[0]) await sleep(20);

  return {
    env,
    start,
    tray: withTray ? await hostTray(bus, ask) : undefined,
    notifications: {
      /** As the daemon received them. */
      all: () =>
        [...printed.matchAll(/\tsummary: '(.*)'\n\tbody: '([\s\S]*?)'\n\ticon/g)].map(([, title, body]) => ({
          title,
          body,
        })),
      clickTop: () => dunstctl('action', '0'),
      closeAll: () => dunstctl('close-all'),
    },
  };
}
