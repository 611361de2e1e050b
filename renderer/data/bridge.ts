import type { Bridge, Connection } from '../../core/contract/bridge.ts';
import { type Reply, toError } from '../../core/contract/errors.ts';
import { type Message, type Unworded, word, worded } from '../../core/contract/message.ts';
import type { Invoke } from '../../core/contract/operations.ts';
import { wordings } from '../language/language.ts';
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

export const connection = atom<{ state: Connection; reason?: Message }>({ state: 'connected' });

/** A reply's value, or its failure as an error, in the user's language. */
export function received<Result>(reply: Reply<Unworded<Result>>): Result {
  if (reply.ok) return worded<Result>(reply.value, wordings());
  const error = toError(reply.error);
  error.message = word(error.said, wordings());
  throw error;
}

export const call = (async (operation, input) => received(await bridge.call(operation, input))) as Invoke;
