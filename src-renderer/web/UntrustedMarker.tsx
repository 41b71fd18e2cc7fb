import './web.css';
import { Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '#renderer/ui/Button.tsx';
import { Popover } from '#renderer/ui/Popover.tsx';

const LABEL = 'Untrusted content';

export function UntrustedMarker(): ReactNode {
  const trigger = (
    <Button look="quiet" small className="untrusted-marker" icon={Globe} aria-label={LABEL} title={LABEL}>
      <span>Untrusted</span>
    </Button>
  );
  return (
    <Popover label={LABEL} className="untrusted-note" side="bottom" align="start" trigger={trigger}>
      {() => (
        <>
          <strong>This chat has read text that others wrote</strong>
          <p>
            A web page, a document or an outside tool’s result can hold instructions for the model. So here a
            URL that the model makes up asks first, even on Full.
          </p>
          <p className="muted">
            Edits and commands that you allow can still be steered. A new chat starts clean.
          </p>
        </>
      )}
    </Popover>
  );
}
