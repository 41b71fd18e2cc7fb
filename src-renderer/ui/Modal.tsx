import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { Button } from './Button.tsx';

interface ModalProps {
  label: string;
  className?: string;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser traps the focus and gives it back. */
export function Modal({ label, className = '', onClose, children }: ModalProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      className={`floating modal ${className}`}
      aria-label={label}
      closedby="any"
      onCancel={onClose}
    >
      {children}
    </dialog>
  );
}

interface ConfirmProps {
  title: string;
  verb: string;
  onConfirm: () => void;
  onClose: () => void;
  children: ReactNode;
}

export function Confirm({ title, verb, onConfirm, onClose, children }: ConfirmProps): ReactNode {
  return (
    <Modal label={title} className="confirm" onClose={onClose}>
      <h2>{title}</h2>
      <p className="muted">{children}</p>
      <div className="row end">
        <Button onClick={onClose}>Not now</Button>
        <Button
          look="danger"
          onClick={() => {
            onClose();
            onConfirm();
          }}
        >
          {verb}
        </Button>
      </div>
    </Modal>
  );
}
