import { useId, useState, type ReactNode } from 'react';
import type { Explanation } from '#preload/policy.ts';
import { useSettings } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { useMode } from '#renderer/state/view.ts';
import { Form, SelectField } from '#renderer/ui/fields.tsx';
import { Literal } from '#renderer/ui/Literal.tsx';
import { MODES, VERDICTS, optionsOf } from './labels.ts';

function Verdict({ explanation: { decision, reason, effects } }: { explanation: Explanation }): ReactNode {
  return (
    <output className="card-row" aria-label="Decision">
      <span className="chip" data-verdict={decision}>
        {VERDICTS[decision].label}
      </span>
      <span className="grow">
        <Literal>{reason}</Literal>
        {effects.map(({ kind, target }, index) => (
          <small key={index}>
            {kind}{' '}
            <code>
              <Literal>{target}</Literal>
            </code>
          </small>
        ))}
      </span>
    </output>
  );
}

/** Asks the gate what it would do with a call. Nothing runs. */
export function TryCall(): ReactNode {
  const settings = useSettings();
  const argsId = useId();
  const exampleFor = (tool: string): string =>
    JSON.stringify(settings.tools.find(({ name }) => name === tool)?.exampleArgs ?? {});
  const firstTool = settings.tools[0]?.name ?? '';
  const [call, setCall] = useState({ tool: firstTool, args: exampleFor(firstTool), mode: useMode() });
  const [result, setResult] = useState<{
    call: typeof call;
    settings: typeof settings;
    explanation: Explanation;
  }>();

  async function explain(): Promise<void> {
    setResult({ call, settings, explanation: await request('policy.explain', call) });
  }

  return (
    <div className="card">
      <Form label="Try a call" verb="Check" onSubmit={explain}>
        <SelectField
          label="Call"
          value={call.tool}
          options={settings.tools.map(({ name }) => ({ value: name, label: name }))}
          onChange={(tool) => setCall({ ...call, tool, args: exampleFor(tool) })}
        />
        <SelectField
          label="In mode"
          value={call.mode}
          options={optionsOf(MODES)}
          onChange={(mode) => setCall({ ...call, mode })}
        />
        <div className="field">
          <label htmlFor={argsId}>Arguments, as JSON</label>
          <textarea
            id={argsId}
            className="input"
            spellCheck={false}
            value={call.args}
            onChange={(event) => setCall({ ...call, args: event.target.value })}
          />
        </div>
      </Form>
      {/* A verdict holds only for the call and the policy that it was given for. */}
      {result?.call === call && result.settings === settings && <Verdict explanation={result.explanation} />}
    </div>
  );
}
