import { CircleAlert, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './Button.tsx';

export function Spinner(): ReactNode {
  return <LoaderCircle className="spinner" />;
}

export function Loading({ children }: { children: string }): ReactNode {
  return (
    <output className="status-line loading">
      <Spinner />
      {children}
    </output>
  );
}

export function Empty({ children }: { children: ReactNode }): ReactNode {
  return <p className="status-line">{children}</p>;
}

export function Failure({ message, onRetry }: { message: string; onRetry?: () => void }): ReactNode {
  return (
    <div className="status-line failure" role="alert">
      <CircleAlert />
      <span className="grow">{message}</span>
      {onRetry && (
        <Button small onClick={onRetry}>
          Try again
        </Button>
      )}
    </div>
  );
}
