import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

export interface ButtonProps extends ComponentProps<'button'> {
  look?: 'outline' | 'primary' | 'quiet' | 'danger';
  small?: boolean;
  icon?: LucideIcon;
}

export function Button({
  look = 'outline',
  small,
  icon: Icon,
  className = '',
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${look} ${small ? 'small' : ''} ${className}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  className = '',
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <Button look="quiet" small className={`square ${className}`} aria-label={label} title={label} {...rest} />
  );
}

/** A key's cap. Hidden from assistive tools, which get `aria-keyshortcuts` on the control. */
export function Key({ children }: { children: string }): ReactNode {
  return <kbd aria-hidden>{children}</kbd>;
}
