import { useState, type ReactNode } from 'react';
import { useSandbox } from '#renderer/commands/sandbox.ts';
import { useSettings } from '#renderer/state/app.ts';
import { optionsOf } from '#renderer/tools/labels.ts';
import { Radios } from '#renderer/ui/choices.tsx';
import { Section } from '#renderer/ui/Section.tsx';
import { Failure } from '#renderer/ui/Status.tsx';
import { Setting, type Binding } from './Setting.tsx';

const SANDBOX = {
  off: { label: 'Off', hint: 'Commands can do all that you can, except in Plan mode.' },
  prefer: { label: 'Prefer', hint: 'Commands run in the sandbox. To leave it, they must ask.' },
  require: { label: 'Require', hint: 'Commands run in the sandbox, or not at all.' },
};

interface TypedProps extends Binding {
  saved: string;
  /** From what was typed to what the setting takes. */
  read: (typed: string) => unknown;
  placeholder?: string;
  className: string;
}

/** Saves on Enter and on leaving. What the settings refuse stays in the field, to be mended. */
export function Typed({ label, saved, read, onChange, className, ...input }: TypedProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  const [refused, setRefused] = useState<string>();

  async function save(): Promise<void> {
    if (typed === undefined || typed === refused) return;
    if (await onChange(read(typed))) setTyped((now) => (now === typed ? undefined : now));
    else setRefused(typed);
  }

  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        void save();
      }}
    >
      <input
        className="input"
        aria-label={label}
        aria-invalid={typed !== undefined && typed === refused}
        spellCheck={false}
        value={typed ?? saved}
        onChange={(event) => {
          setTyped(event.target.value);
          setRefused(undefined);
        }}
        onBlur={() => void save()}
        {...input}
      />
    </form>
  );
}

const readList = (typed: string): string[] => typed.split(/[\s,]+/).filter(Boolean);

/** Nothing means the default. Text that is no number goes on as text, for the settings to refuse. */
function readSeconds(typed: string): unknown {
  if (!typed.trim()) return null;
  return Number.isFinite(Number(typed)) ? Number(typed) : typed;
}

export function ShellSettings(): ReactNode {
  const { shellSandbox, shellTimeout, shellAllowlist, allowHosts } = useSettings();
  const { status, hint } = useSandbox();
  return (
    <Section title="Commands" hint="For the model’s commands. Your own terminals are never restricted.">
      <div className="card">
        <Setting name="tools.shell_sandbox" label="Sandbox" hint={SANDBOX[shellSandbox].hint}>
          {(binding) => (
            <Radios look="segmented" value={shellSandbox} options={optionsOf(SANDBOX)} {...binding} />
          )}
        </Setting>
        {status === 'broken' && <Failure message={`${hint} Sluice checks again at its next start.`} />}
        <Setting
          name="tools.shell_timeout"
          label="Timeout"
          hint="In seconds, unless the model asks for another."
        >
          {(binding) => (
            <Typed className="typed-number" saved={String(shellTimeout)} read={readSeconds} {...binding} />
          )}
        </Setting>
        <Setting
          name="tools.shell_allowlist"
          label="Only these programs"
          hint="Any other is refused. Example: git, npm"
        >
          {(binding) => (
            <Typed
              className="typed-list"
              saved={shellAllowlist.join(', ')}
              read={readList}
              placeholder="Any program"
              {...binding}
            />
          )}
        </Setting>
        <Setting
          name="tools.allow_hosts"
          label="Only these hosts"
          hint="Any other is refused, for every tool. Example: *.npmjs.org"
        >
          {(binding) => (
            <Typed
              className="typed-list"
              saved={allowHosts.join(', ')}
              read={readList}
              placeholder="Any host"
              {...binding}
            />
          )}
        </Setting>
      </div>
    </Section>
  );
}
