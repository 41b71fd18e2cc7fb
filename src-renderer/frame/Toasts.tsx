import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { dismissToast, useToasts, type Toast } from '#renderer/state/toasts.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { Literal } from '#renderer/ui/Literal.tsx';

const SHOWN_MS = 12_000;

function ToastCard({ toast: { id, tone, text, action } }: { toast: Toast }): ReactNode {
  const card = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const timer = setInterval(() => {
      if (!card.current?.matches(':hover, :focus-within')) dismissToast(id);
    }, SHOWN_MS);
    return () => clearInterval(timer);
  }, [id]);

  return (
    <div ref={card} className="toast floating row" role={tone === 'error' ? 'alert' : 'status'}>
      {tone === 'error' ? <CircleAlert className="bad" /> : <CircleCheck className="accent" />}
      <span className="grow">{tone === 'error' ? text : <Literal>{text}</Literal>}</span>
      {action && (
        <Button
          small
          onClick={() => {
            dismissToast(id);
            action.run();
          }}
        >
          {action.label}
        </Button>
      )}
      <IconButton icon={X} label="Dismiss" onClick={() => dismissToast(id)} />
    </div>
  );
}

export function Toasts(): ReactNode {
  const toasts = useToasts((state) => state.toasts);
  return (
    <div className="toasts" aria-live="polite">
      {toasts.map((toast) => (
        <ToastCard key={toast.id} toast={toast} />
      ))}
    </div>
  );
}
