// Controls for saved values. Each shows the new value at once, and falls back if saving fails.
import { RadioGroup, Switch } from 'radix-ui';
import { startTransition, useOptimistic, type ReactNode } from 'react';

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  disabled?: boolean;
  onChange: (value: Value) => Promise<unknown>;
}

export interface Option<Value> {
  value: Value;
  label: string;
  hint?: string;
}

function useSaved<Value>({ value, onChange }: ChoiceProps<Value>): [Value, (next: Value) => void] {
  const [shown, show] = useOptimistic(value);
  function save(next: Value): void {
    startTransition(async () => {
      show(next);
      await onChange(next);
    });
  }
  return [shown, save];
}

export function Radios<Value extends string>(
  props: ChoiceProps<Value> & { options: Option<Value>[]; look: 'segmented' | 'stacked' },
): ReactNode {
  const [shown, save] = useSaved(props);
  return (
    <RadioGroup.Root
      className={props.look}
      aria-label={props.label}
      value={shown}
      disabled={props.disabled}
      loop={false}
      onValueChange={(value) => save(value as Value)}
    >
      {props.options.map(({ value, label, hint }) => (
        <RadioGroup.Item key={value} value={value} data-value={value}>
          <span>
            {label}
            {props.look === 'stacked' && hint && <small>{hint}</small>}
          </span>
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}

export function Toggle(props: ChoiceProps<boolean>): ReactNode {
  const [shown, save] = useSaved(props);
  return (
    <Switch.Root
      className="toggle"
      aria-label={props.label}
      checked={shown}
      disabled={props.disabled}
      onCheckedChange={save}
    >
      <Switch.Thumb />
    </Switch.Root>
  );
}
