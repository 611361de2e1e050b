import type { Bridge, Connection } from '../../core/contract/bridge.ts';
import { unwrap } from '../../core/contract/errors.ts';
import type { Invoke } from '../../core/contract/operations.ts';
import { atom } from './atom.ts';
import { httpBridge } from './http-bridge.ts';

declare global {
  interface Window {
    mio?: Bridge;
  }
}

export const bridge: Bridge = window.mio ?? httpBridge();

/** Undefined in a browser. */
export const { desktop } = bridge;

export const connection = atom<{ state: Connection; reason?: string }>({ state: 'connected' });

export const call = (async (operation, input) => unwrap(await bridge.call(operation, input))) as Invoke;
