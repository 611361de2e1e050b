import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { messageOf } from '../../core/contract/errors.ts';
import { atom, useAtom } from '../data/atom.ts';
import { common } from '../language/common.ts';
import { Keys, useShortcuts } from './keys.tsx';
import './overlay.css';

const SHOWN_MS = 4000;
const SHOWN_LONG_MS = 12_000;

interface Toast {
  id: number;
  text: string;
  failed?: boolean;
  undo?: (() => unknown) | undefined;
}

const toasts = atom<Toast[]>([]);
let lastId = 0;

function show(content: Omit<Toast, 'id'>): void {
  // Equal words with an Undo each stand for different acts.
  const others = toasts.get().filter(({ text, undo }) => undo || text !== content.text);
  toasts.set([...others, { ...content, id: ++lastId }]);
}

function dismiss(id: number): void {
  toasts.set(toasts.get().filter((other) => other.id !== id));
}

export function toast(text: string, undo?: () => unknown): void {
  show({ text, undo });
}

export function toastFailure(error: unknown): void {
  show({ text: messageOf(error), failed: true });
}

/** Runs what the user asked for, and tells them if it fails. */
export async function attempt(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    toastFailure(error);
  }
}

export async function copyText(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
  toast(common.copied);
}

function takeBack({ id, undo }: Toast): void {
  dismiss(id);
  if (undo) void attempt(undo);
}

function ToastView({ content }: { content: Toast }): ReactNode {
  const { id, text, failed, undo } = content;
  const [held, setHeld] = useState(false);
  useEffect(() => {
    if (held) return;
    const timer = setTimeout(() => dismiss(id), undo || failed ? SHOWN_LONG_MS : SHOWN_MS);
    return () => clearTimeout(timer);
  }, [id, held, failed, undo]);
  const Icon = failed ? CircleAlert : CircleCheck;
  return (
    <div
      className="toast"
      role={failed ? 'alert' : undefined}
      data-tone={failed ? 'bad' : 'good'}
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocusCapture={() => setHeld(true)}
      onBlurCapture={() => setHeld(false)}
    >
      <Icon className="toned" />
      <span className="grow verbatim">{text}</span>
      {undo && (
        <button type="button" className="button" onClick={() => takeBack(content)}>
          {common.undo} <Keys keys="mod+z" />
        </button>
      )}
      <button type="button" className="button quiet square" aria-label={common.close} onClick={() => dismiss(id)}>
        <X />
      </button>
    </div>
  );
}

export function Toasts(): ReactNode {
  const shown = useAtom(toasts);
  const latest = shown.findLast(({ undo }) => undo);
  useShortcuts(latest ? [{ keys: 'mod+z', run: () => takeBack(latest) }] : []);
  return (
    <div className="toasts" role="status">
      {shown.map((content) => (
        <ToastView key={content.id} content={content} />
      ))}
    </div>
  );
}
