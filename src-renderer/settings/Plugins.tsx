import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSettings } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { LevelControl } from '#renderer/tools/ToolGroups.tsx';
import { Button } from '#renderer/ui/Button.tsx';
import { Toggle } from '#renderer/ui/choices.tsx';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Section } from '#renderer/ui/Section.tsx';
import { Empty, Failure } from '#renderer/ui/Status.tsx';

export function Plugins(): ReactNode {
  const tools = useSettings().tools.filter(({ category }) => category === 'Plugins');
  const { value, error, reload } = useRequest(
    () => request('plugins.list'),
    tools.map(({ name }) => name).join(),
  );

  return (
    <Section
      title="Plugins"
      hint="None runs until you enable it. Its code then runs outside the sandbox, with all your rights."
      action={
        <Button small icon={RefreshCw} onClick={reload}>
          Look again
        </Button>
      }
    >
      {error && <Failure message={error} onRetry={reload} />}
      {value && (
        <div className="card">
          {value.plugins.length === 0 && <Empty>None yet. Each is a folder in {value.folder}.</Empty>}
          {value.plugins.map(({ name, enabled, version, description = '', problem }) => {
            const tool = tools.find(({ group }) => group === name);
            return (
              <div key={name} className="card-row">
                <div className="grow">
                  <code>
                    <Literal>{name}</Literal>
                  </code>{' '}
                  {version && <span className="chip">{version}</span>}
                  {problem ? <Failure message={problem} /> : <small>{description}</small>}
                </div>
                {tool && <LevelControl tool={tool} />}
                <Toggle
                  label={`Enable ${name}`}
                  value={problem ? enabled : tool !== undefined}
                  disabled={problem !== undefined && !enabled}
                  onChange={(next) =>
                    attempt(request('plugins.enable', { name, enabled: next })).then(reload)
                  }
                />
              </div>
            );
          })}
        </div>
      )}
    </Section>
  );
}
