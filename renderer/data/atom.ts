import { useSyncExternalStore } from 'react';

/** A value that lives outside React, and that components can follow. */
interface Atom<Value> {
  get(): Value;
  set(value: Value): void;
  subscribe(listener: () => void): () => void;
}

export function atom<Value>(initial: Value): Atom<Value> {
  const listeners = new Set<() => void>();
  let current = initial;
  return {
    get: () => current,
    set(value) {
      if (value === current) return;
      current = value;
      for (const listener of [...listeners]) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** A string that outlives the window, which is destroyed when it closes. */
export function rememberedAtom(name: string): Atom<string> {
  const remembered = atom(localStorage.getItem(name) ?? '');
  remembered.subscribe(() => localStorage.setItem(name, remembered.get()));
  return remembered;
}

export function useAtom<Value>(source: Atom<Value>): Value {
  return useSyncExternalStore(source.subscribe, source.get);
}
