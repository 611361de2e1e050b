import { contextBridge, ipcRenderer } from 'electron';
import type { Bridge, DesktopActions, Push } from '../core/contract/bridge.ts';
import { CHANNELS } from './channels.ts';

const action =
  (name: keyof DesktopActions | 'health') =>
  (...values: unknown[]) =>
    ipcRenderer.invoke(CHANNELS.desktop, name, values);

const bridge: Bridge = {
  call: (operation, input) => ipcRenderer.invoke(CHANNELS.call, operation, input),
  subscribe(listener) {
    const hear = (_: unknown, push: Push) => listener(push);
    ipcRenderer.on(CHANNELS.push, hear);
    void action('health')().then((health) => listener({ type: 'connection', ...health }));
    return () => void ipcRenderer.off(CHANNELS.push, hear);
  },
  desktop: {
    state: action('state'),
    setLaunchAtLogin: action('setLaunchAtLogin'),
    addCommandToPath: action('addCommandToPath'),
    choosePath: action('choosePath'),
    openLink: action('openLink'),
    startRuntime: action('startRuntime'),
    closeWindow: action('closeWindow'),
    quit: action('quit'),
  },
};

contextBridge.exposeInMainWorld('mio', bridge);
