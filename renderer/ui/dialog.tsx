import { type KeyboardEvent, type ReactNode, type SubmitEvent, useState } from 'react';
import { Dialog, Heading, Modal, ModalOverlay } from 'react-aria-components';
import { messageOf } from '../../core/contract/errors.ts';
import { atom, useAtom } from '../data/atom.ts';
import { common } from '../language/common.ts';
import { Button } from './button.tsx';
import { keysOf } from './keys.tsx';
import { Notice } from './status.tsx';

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
  return dialog && <div key={dialog.id}>{dialog.content}</div>;
}

interface FrameProps {
  className?: string | undefined;
  /** A click beside a form must not throw away what was typed. */
  dismissable?: boolean;
  children: ReactNode;
}

export function DialogFrame({ className = '', dismissable, children }: FrameProps): ReactNode {
  const [own] = useState(shown.get);
  const close = () => shown.get() === own && closeDialog();
  return (
    <ModalOverlay className="backdrop" isOpen isDismissable={dismissable} onOpenChange={close}>
      <Modal className={`modal ${className}`}>{children}</Modal>
    </ModalOverlay>
  );
}

interface FormDialogProps {
  title: string;
  description?: string | undefined;
  /** Without `onSubmit` the dialog only informs. */
  submitLabel?: string;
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
  const [failure, setFailure] = useState('');

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (busy || disabled) return;
    const own = shown.get();
    setBusy(true);
    try {
      await onSubmit?.();
      if (shown.get() === own) closeDialog();
    } catch (error) {
      setFailure(messageOf(error));
    } finally {
      setBusy(false);
    }
  }

  function submitOnShortcut(event: KeyboardEvent<HTMLFormElement>): void {
    if (keysOf(event) !== 'mod+enter' || event.nativeEvent.isComposing) return;
    event.preventDefault();
    event.currentTarget.requestSubmit();
  }

  return (
    <DialogFrame className={wide ? 'wide' : undefined} dismissable={!onSubmit}>
      <Dialog role={danger ? 'alertdialog' : 'dialog'}>
        <form onSubmit={submit} onKeyDownCapture={submitOnShortcut}>
          <header>
            <Heading slot="title">{title}</Heading>
            {description && <p className="muted verbatim">{description}</p>}
          </header>
          {children && <div className="modal-body">{children}</div>}
          {failure && (
            <div className="modal-failure" role="alert">
              <Notice tone="bad">{failure}</Notice>
            </div>
          )}
          <footer>
            <Button label={onSubmit ? common.cancel : common.close} onPress={closeDialog} />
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
