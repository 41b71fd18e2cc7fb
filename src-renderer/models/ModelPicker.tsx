import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApp } from '#renderer/state/app.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { onDemand } from '#renderer/ui/on-demand.tsx';
import { Popover } from '#renderer/ui/Popover.tsx';
import { splitModel } from './model-name.ts';

const ModelList = onDemand<{ onDone: () => void }>(async () => (await import('./ModelList.tsx')).ModelList);

export function ModelPicker({
  look,
  side,
}: {
  look: 'quiet' | 'outline';
  side: 'top' | 'bottom';
}): ReactNode {
  const id = splitModel(useApp((app) => app.settings.model))?.id;
  return (
    <Popover
      label="Models"
      className="model-popover"
      side={side}
      align="end"
      trigger={
        <Button
          look={look}
          small={look === 'quiet'}
          className="model-picker"
          aria-label={id && `Model: ${id}`}
        >
          <span className="truncate">{id ?? 'Choose a model'}</span>
          <ChevronDown />
        </Button>
      }
    >
      {(close) => <ModelList onDone={close} />}
    </Popover>
  );
}
