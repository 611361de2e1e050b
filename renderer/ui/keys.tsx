import { type ReactNode, useEffect, useEffectEvent } from 'react';

const IS_MAC = navigator.platform.startsWith('Mac');
const SYMBOLS: Record<string, string> = { mod: IS_MAC ? '⌘' : 'Ctrl', enter: '↵', backspace: '⌫', escape: 'Esc' };

export interface Shortcut {
  /** Such as `e` or `mod+k`; `mod` is Command on macOS and Control elsewhere. */
  keys?: string | undefined;
  run(): unknown;
}

export function keysOf(event: Pick<KeyboardEvent, 'key' | 'metaKey' | 'ctrlKey' | 'altKey'>): string {
  const mod = IS_MAC ? event.metaKey : event.ctrlKey;
  const other = event.altKey || (IS_MAC ? event.ctrlKey : event.metaKey);
  return `${other ? 'other+' : ''}${mod ? 'mod+' : ''}${event.key.toLowerCase()}`;
}

function belongsToFocus(target: EventTarget | null, keys: string): boolean {
  if (document.querySelector('[role=dialog], [role=alertdialog], [role=menu]')) return true;
  // Ctrl-K and the like are a shell's keys too.
  if (!IS_MAC && target instanceof Element && target.closest('.xterm')) return true;
  const typing = target instanceof Element && target.matches('input:not([type=checkbox]), textarea, select, option');
  return typing && (!keys.startsWith('mod+') || keys === 'mod+z' || keys === 'mod+enter');
}

export function useShortcuts(shortcuts: readonly Shortcut[]): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    // Autofill sends key events that have no key.
    if (event.defaultPrevented || event.isComposing || event.repeat || !event.key) return;
    const keys = keysOf(event);
    const shortcut = shortcuts.find((candidate) => candidate.keys === keys);
    if (!shortcut || belongsToFocus(event.target, keys)) return;
    event.preventDefault();
    shortcut.run();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    // Controls stop key events from bubbling.
    addEventListener('keydown', listener, true);
    return () => removeEventListener('keydown', listener, true);
  }, []);
}

export function keysLabel(keys: string): string {
  const names = keys.split('+').map((key) => SYMBOLS[key] ?? key.toUpperCase());
  return names.join(IS_MAC ? '' : ' ');
}

export function Keys({ keys }: { keys: string }): ReactNode {
  return (
    <span aria-hidden>
      <kbd className="keys">{keysLabel(keys)}</kbd>
    </span>
  );
}
