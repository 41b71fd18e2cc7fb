import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '#renderer/ui/Button.tsx';
import { ProviderForm } from './ProviderForm.tsx';

export function AddProvider(): ReactNode {
  const [open, setOpen] = useState(false);
  if (open) return <ProviderForm onClose={() => setOpen(false)} />;
  return (
    <div className="card-row">
      <span className="grow muted">OpenAI, Anthropic, Google, or any OpenAI-compatible address.</span>
      <Button small icon={Plus} onClick={() => setOpen(true)}>
        Add a provider
      </Button>
    </div>
  );
}
