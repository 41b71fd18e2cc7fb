import type { ReactNode } from 'react';
import { Button } from '#renderer/ui/Button.tsx';

export function Crashed({ message }: { message: string }): ReactNode {
  return (
    <main className="centered" role="alert">
      <h1>This window ran into a problem</h1>
      <p className="muted">{message}</p>
      <p className="muted">Your chats are saved, and running turns go on.</p>
      <Button look="primary" onClick={() => location.reload()}>
        Reload
      </Button>
    </main>
  );
}
