import { type ReactNode, type SubmitEvent, useEffect, useId, useRef, useState } from 'react';
import { Dialog, Heading, Modal, ModalOverlay } from 'react-aria-components';
import type { FieldLabels } from '../../core/contract/field-problems.ts';
import { atom, useAtom } from '../data/atom.ts';
import { call } from '../data/bridge.ts';
import { common } from '../language/common.ts';
import { explain } from '../language/language.ts';
import { HowToApprove, useOwnRequest } from './approval.tsx';
import { Button } from './button.tsx';
import { recoverFocus } from './focus.ts';
import { keysOf } from './keys.tsx';
import { Notice } from './status.tsx';
import { attempt, toastFailure } from './toast.tsx';

const shown = atom<{ content: ReactNode; id: number } | null>(null);
let lastId = 0;

/** One dialog is open at a time: a new one takes the place of the last. */
export function openDialog(content: ReactNode): void {
  shown.set({ content, id: ++lastId });
}

export function closeDialog(): void {
  shown.set(null);
}

export function DialogHost(): ReactNode {
  const dialog = useAtom(shown);
  useEffect(() => (dialog ? recoverFocus : undefined), [dialog]);
  return dialog && <div key={dialog.id}>{dialog.content}</div>;
}

interface FrameProps {
  className?: string | undefined;
  /** A click beside a form must not throw away what was typed. */
  dismissable?: boolean;
  onCancel?(): void;
  children: ReactNode;
}

export function DialogFrame({ className = '', dismissable, onCancel = closeDialog, children }: FrameProps): ReactNode {
  const [own] = useState(shown.get);
  const close = () => shown.get() === own && onCancel();
  return (
    <ModalOverlay className="backdrop" isOpen isDismissable={dismissable} onOpenChange={close}>
      <Modal className={`modal ${className}`}>{children}</Modal>
    </ModalOverlay>
  );
}

/** Thrown by `onSubmit` when nothing was done, as when the thing exists already. The form stays as it was typed. */
export class NotDone extends Error {
  /** A button that leads on from there. */
  readonly action: ReactNode;

  constructor(message: string, action?: ReactNode) {
    super(message);
    this.action = action;
  }
}

/** Each named field's label and unit, as the form shows them. */
function labelsIn(form: HTMLFormElement | null): FieldLabels {
  const fields = [...(form?.querySelectorAll<HTMLInputElement>('[name]') ?? [])];
  return Object.fromEntries(
    fields.map(({ name, labels, ariaLabel, dataset }) => [
      name,
      { label: labels?.[0]?.textContent ?? ariaLabel ?? name, unit: Number(dataset.unit ?? 1) },
    ]),
  );
}

function noticeOf(error: unknown, form: HTMLFormElement | null): ReactNode {
  if (!(error instanceof NotDone)) return <Notice tone="bad">{explain(error, labelsIn(form))}</Notice>;
  return (
    <Notice tone="warn" action={error.action}>
      {error.message}
    </Notice>
  );
}

interface FormDialogProps {
  title: string;
  description?: string | undefined;
  /** Without `onSubmit` the dialog only informs. */
  submitLabel?: string;
  /** For when "Cancel" would seem to undo the change that led to the question. */
  cancelLabel?: string;
  /** The dialog closes when this succeeds, and shows the failure otherwise. */
  onSubmit?: () => unknown;
  danger?: boolean;
  disabled?: boolean;
  wide?: boolean;
  children?: ReactNode;
}

export function FormDialog(props: FormDialogProps): ReactNode {
  const { title, description, submitLabel = common.save, onSubmit, danger, disabled, wide, children } = props;
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<ReactNode>();
  const form = useRef<HTMLFormElement>(null);
  const descriptionId = useId();
  const request = useOwnRequest();
  const awaited = busy ? request : undefined;

  /** What the user has called off must not run when it is approved later. */
  function cancel(): void {
    if (awaited) void attempt(() => call('approvals.answer', { id: awaited.id, approve: false }));
    closeDialog();
  }

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (busy || disabled) return;
    const own = shown.get();
    setBusy(true);
    setFailure(undefined);
    try {
      await onSubmit?.();
      if (shown.get() === own) closeDialog();
    } catch (error) {
      if (shown.get() === own) setFailure(noticeOf(error, form.current));
      else toastFailure(error);
    } finally {
      setBusy(false);
    }
  }

  // A dialog without a field has the focus itself, outside its form.
  useEffect(() => {
    function submitOnShortcut(event: KeyboardEvent): void {
      if (event.key !== 'Enter' || keysOf(event) !== 'mod+enter' || event.isComposing) return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) form.current?.requestSubmit();
    }
    addEventListener('keydown', submitOnShortcut, true);
    return () => removeEventListener('keydown', submitOnShortcut, true);
  }, []);

  return (
    <DialogFrame className={wide ? 'wide' : undefined} dismissable={!onSubmit} onCancel={cancel}>
      <Dialog role={danger ? 'alertdialog' : 'dialog'} aria-describedby={description && descriptionId}>
        <form ref={form} onSubmit={submit}>
          <header>
            <Heading slot="title">{title}</Heading>
            {description && (
              <p id={descriptionId} className="muted verbatim">
                {description}
              </p>
            )}
          </header>
          {children && <div className="modal-body">{children}</div>}
          {(awaited || failure) && (
            <div className="modal-failure" role="alert">
              {awaited ? <HowToApprove request={awaited} /> : failure}
            </div>
          )}
          <footer>
            <Button label={props.cancelLabel ?? (onSubmit ? common.cancel : common.close)} onPress={cancel} />
            {onSubmit && (
              <Button
                type="submit"
                label={submitLabel}
                keys="mod+enter"
                variant={danger ? 'danger' : 'primary'}
                disabled={disabled}
                busy={busy}
              />
            )}
          </footer>
        </form>
      </Dialog>
    </DialogFrame>
  );
}

/** Asks before something that cannot be undone. */
export function confirmFirst(title: string, description: string, label: string, work: () => unknown): void {
  openDialog(<FormDialog danger title={title} description={description} submitLabel={label} onSubmit={work} />);
}
