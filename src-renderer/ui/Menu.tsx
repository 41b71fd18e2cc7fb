import { Check } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';

interface MenuProps extends Pick<DropdownMenu.DropdownMenuProps, 'open' | 'onOpenChange'> {
  trigger: ReactNode;
  side?: 'top' | 'bottom';
  align?: 'start' | 'end';
  /** Places the focus once the menu has closed, in place of the trigger. */
  onClosed?: () => void;
  children: ReactNode;
}

export function Menu({ trigger, side, align = 'start', onClosed, children, ...state }: MenuProps): ReactNode {
  function placeFocus(event: Event): void {
    event.preventDefault();
    onClosed?.();
  }
  return (
    <DropdownMenu.Root modal={false} {...state}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="floating menu"
          side={side}
          align={align}
          sideOffset={6}
          collisionPadding={8}
          loop
          onCloseAutoFocus={onClosed && placeFocus}
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface MenuItemProps {
  children: ReactNode;
  hint?: ReactNode;
  /** Set for one of several alternatives. */
  checked?: boolean;
  onSelect: () => void;
}

export function MenuItem({ children, hint, checked, onSelect }: MenuItemProps): ReactNode {
  const alternative = checked === undefined ? {} : { role: 'menuitemradio', 'aria-checked': checked };
  return (
    <DropdownMenu.Item className="option" onSelect={onSelect} {...alternative}>
      <span className="grow">
        {children}
        {hint && <small>{hint}</small>}
      </span>
      {checked && <Check className="accent" />}
    </DropdownMenu.Item>
  );
}
