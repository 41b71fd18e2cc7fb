import type { ReactNode } from 'react';
import { saveSettings, useSettings } from '#renderer/state/app.ts';

export const OVERRIDDEN = 'An environment variable sets this, so it cannot be changed here.';

export interface Binding {
  label: string;
  disabled: boolean;
  onChange: (value: unknown) => Promise<boolean>;
}

/** A row for one key of the settings file. `children` makes its control. */
export function Setting({
  name,
  label,
  hint,
  children,
}: {
  name: string;
  label: string;
  hint: string;
  children: (binding: Binding) => ReactNode;
}): ReactNode {
  const disabled = useSettings().overridden.includes(name);
  return (
    <div className="card-row">
      <div className="grow">
        {label}
        <small>{disabled ? OVERRIDDEN : hint}</small>
      </div>
      {children({ label, disabled, onChange: (value) => saveSettings({ [name]: value }) })}
    </div>
  );
}
