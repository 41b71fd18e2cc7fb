import { Popover as Base } from 'radix-ui';
import { useState, type ReactNode } from 'react';

interface PopoverProps {
  label: string;
  trigger: ReactNode;
  side?: 'top' | 'bottom';
  align?: 'start' | 'end';
  className: string;
  children: (close: () => void) => ReactNode;
}

export function Popover({ label, trigger, className, children, ...placement }: PopoverProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Base.Root open={open} onOpenChange={setOpen}>
      <Base.Trigger asChild>{trigger}</Base.Trigger>
      <Base.Portal>
        <Base.Content
          className={`floating popover ${className}`}
          aria-label={label}
          sideOffset={8}
          collisionPadding={12}
          {...placement}
        >
          {children(() => setOpen(false))}
        </Base.Content>
      </Base.Portal>
    </Base.Root>
  );
}
