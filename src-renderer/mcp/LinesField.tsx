import { useId, type ComponentProps, type ReactNode } from 'react';

interface LinesProps extends Omit<ComponentProps<'textarea'>, 'value' | 'onChange'> {
  label: string;
  hint?: string;
  value: string;
  onChange: (value: string) => void;
}

/** A form's field for several lines, across its whole width. */
export function LinesField({ label, hint, onChange, ...area }: LinesProps): ReactNode {
  const id = useId();
  return (
    <div className="field mcp-wide">
      <label htmlFor={id}>{label}</label>
      <textarea
        id={id}
        className="input"
        aria-describedby={hint && `${id}-hint`}
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        {...area}
      />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}
