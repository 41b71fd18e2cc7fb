import { Search } from 'lucide-react';
import { useId, useState, useTransition, type ComponentProps, type ReactNode } from 'react';
import { messageOf } from '#renderer/state/bridge.ts';
import { Button } from './Button.tsx';
import type { Option } from './choices.tsx';
import { Failure } from './Status.tsx';

/** A ref for a field that the user has just asked for, and so should have the focus. */
export function focusOnMount(element: HTMLElement | null): void {
  element?.focus();
}

interface FieldProps<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
}

type TextProps = FieldProps<string> & Omit<ComponentProps<'input'>, 'value' | 'onChange'>;

export function SearchField({ label, onChange, ...input }: TextProps): ReactNode {
  return (
    <div className="search-field">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        {...input}
      />
    </div>
  );
}

export function TextField({ label, hint, onChange, ...input }: TextProps & { hint?: string }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        className="input"
        aria-describedby={hint && `${id}-hint`}
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        {...input}
      />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function SelectField<Value extends string>({
  label,
  value,
  options,
  onChange,
  ref,
}: FieldProps<Value> & { options: Option<Value>[]; ref?: ComponentProps<'select'>['ref'] }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select
        ref={ref}
        id={id}
        className="input"
        value={value}
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
    </div>
  );
}

interface FormProps {
  label: string;
  verb: string;
  /** A rejection is shown in the form, which keeps what was typed. */
  onSubmit: () => Promise<void>;
  onDiscard?: () => void;
  children: ReactNode;
}

export function Form({ label, verb, onSubmit, onDiscard, children }: FormProps): ReactNode {
  const [error, setError] = useState<string>();
  const [busy, start] = useTransition();
  return (
    <form
      className="form"
      aria-label={label}
      onSubmit={(event) => {
        event.preventDefault();
        if (busy) return;
        setError(undefined);
        start(() => onSubmit().catch((cause: unknown) => setError(messageOf(cause))));
      }}
    >
      <div className="fields">{children}</div>
      {error && <Failure message={error} />}
      <div className="row end">
        {onDiscard && <Button onClick={onDiscard}>Discard</Button>}
        <Button type="submit" look="primary" aria-disabled={busy}>
          {verb}
        </Button>
      </div>
    </form>
  );
}
