import '@xterm/xterm/css/xterm.css';
import { FitAddon } from '@xterm/addon-fit';
import { Terminal } from '@xterm/xterm';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { messageOf } from '../../../core/contract/errors.ts';
import type { Input } from '../../../core/contract/operations.ts';
import { call } from '../../data/bridge.ts';
import { Notice } from '../../ui/status.tsx';
import { allowTerminalStyles } from './terminal-styles.ts';
import { t } from './words.ts';

/** Short, since a call cannot be taken back when the view closes. */
const WAIT_SECONDS = 2;
const RETRY_MS = 500;

/** Ctrl-] gives the keyboard back, since Tab belongs to the job. */
const isLeaveKey = ({ ctrlKey, key }: KeyboardEvent) => ctrlKey && key === ']';

/** Shows a job's terminal in `frame` and passes on what is typed. Returns how to end that. */
function join(id: string, frame: HTMLElement, onFailure: (message: string | undefined) => void): () => void {
  const dropStyles = allowTerminalStyles();
  const { fontFamily, color, backgroundColor } = getComputedStyle(frame);
  const theme = { foreground: color, background: backgroundColor };
  const terminal = new Terminal({ fontFamily, fontSize: 12, theme });
  const fitter = new FitAddon();
  let isOpen = true;
  let sending: Promise<unknown> = Promise.resolve();

  /** One at a time, so that keys keep their order. */
  function send(request: Omit<Input<'terminals.control'>, 'id'>): void {
    sending = sending
      .then(() => call('terminals.control', { id, ...request }))
      .catch((error) => onFailure(messageOf(error)));
  }

  function fit(): void {
    fitter.fit();
    send({ size: { cols: terminal.cols, rows: terminal.rows } });
  }

  async function draw(): Promise<void> {
    await sending;
    for (let since: number | undefined; isOpen; ) {
      const update = await call('terminals.view', { id, since, waitSeconds: WAIT_SECONDS }).catch(messageOf);
      if (!isOpen) return;
      onFailure(typeof update === 'string' ? update : undefined);
      if (typeof update !== 'string') {
        if (update.isWhole) terminal.reset();
        if (update.data) await new Promise<void>((resolve) => terminal.write(update.data, resolve));
        since = update.live ? update.next : undefined;
        if (update.live) continue;
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  terminal.loadAddon(fitter);
  terminal.open(frame);
  terminal.onData((keys) => send({ keys }));
  terminal.attachCustomKeyEventHandler((event) => {
    if (isLeaveKey(event)) terminal.blur();
    // The browser copies and pastes, as Ctrl-C with a selection and Ctrl-V do in other windows.
    const isClipboard = event.ctrlKey && (event.key === 'v' || (event.key === 'c' && terminal.hasSelection()));
    return !isLeaveKey(event) && !isClipboard;
  });
  const resizing = new ResizeObserver(fit);
  resizing.observe(frame);
  fit();
  void draw();
  return () => {
    isOpen = false;
    resizing.disconnect();
    terminal.dispose();
    dropStyles();
  };
}

export default function TerminalView({ id }: { id: string }): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const [failure, setFailure] = useState<string>();
  useEffect(() => (frame.current ? join(id, frame.current, setFailure) : undefined), [id]);
  return (
    <section className="terminal-view" aria-label={t.terminal}>
      {failure && <Notice tone="warn">{failure}</Notice>}
      <div ref={frame} className="terminal-frame" />
    </section>
  );
}
