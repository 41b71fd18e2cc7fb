import { useEffect, useState, type ReactNode } from 'react';
import type { McpServerView } from '#preload/mcp.ts';
import { textLines } from '#renderer/preview/lines.ts';
import { Lines } from '#renderer/preview/Lines.tsx';
import { request } from '#renderer/state/bridge.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { Radios } from '#renderer/ui/choices.tsx';
import { CopyButton } from '#renderer/ui/CopyButton.tsx';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Empty, Failure, Loading } from '#renderer/ui/Status.tsx';

const LOG_EVERY_MS = 1000;

function Log({ name }: { name: string }): ReactNode {
  const { value, error, reload } = useRequest(() => request('mcp.log', { name }));
  useEffect(() => {
    const timer = setTimeout(reload, LOG_EVERY_MS);
    return () => clearTimeout(timer);
  }, [reload]);
  if (error) return <Failure message={error} />;
  if (!value) return <Loading>Reading the log…</Loading>;
  if (value.length === 0) return <Empty>Nothing has been logged since Sluice started.</Empty>;
  return (
    <div className="mcp-log">
      <CopyButton label="Copy the log" text={value.join('\n')} />
      <Lines label={`Log of ${name}`} lines={textLines(value.join('\n'))} />
    </div>
  );
}

function Tools({ server: { name, tools, status } }: { server: McpServerView }): ReactNode {
  if (tools.length === 0)
    return (
      <Empty>
        {status === 'connected' ? 'It offers no tools.' : 'Its tools show here once it has connected.'}
      </Empty>
    );
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so the keyboard must reach it
    <ul className="mcp-tools" aria-label={`Tools of ${name}`} tabIndex={0}>
      {tools.map((tool) => (
        <li key={tool.name} className="row">
          <code>
            <Literal>{tool.name}</Literal>
          </code>
          <small className="grow truncate" title={tool.description}>
            {tool.description}
          </small>
          {tool.hint && <span className="chip">says {tool.hint}</span>}
        </li>
      ))}
    </ul>
  );
}

export function ServerDetails({ server }: { server: McpServerView }): ReactNode {
  const [shown, setShown] = useState<'tools' | 'log'>(server.status === 'failed' ? 'log' : 'tools');
  const isKnown = server.status !== 'connected' && server.tools.length > 0;
  return (
    <div className="mcp-details">
      <div className="row">
        <Radios
          look="segmented"
          label={`What to show of ${server.name}`}
          value={shown}
          options={[
            { value: 'tools', label: isKnown ? 'Last known tools' : 'Tools' },
            { value: 'log', label: 'Log' },
          ]}
          onChange={async (next) => setShown(next)}
        />
      </div>
      <div className="mcp-panel">
        {shown === 'log' ? <Log name={server.name} /> : <Tools server={server} />}
      </div>
    </div>
  );
}
