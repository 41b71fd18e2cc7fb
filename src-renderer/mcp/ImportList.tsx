import { useState, type ReactNode } from 'react';
import { request } from '#renderer/state/bridge.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Form } from '#renderer/ui/fields.tsx';
import { plural } from '#renderer/ui/format.ts';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Failure, Loading } from '#renderer/ui/Status.tsx';

export function ImportList({ onClose }: { onClose: () => void }): ReactNode {
  const { value, error, reload } = useRequest(() => request('mcp.findImports'));
  const [unticked, setUnticked] = useState<string[]>([]);
  if (error) return <Failure message={error} onRetry={reload} />;
  if (!value) return <Loading>Looking for other programs’ servers…</Loading>;
  const chosen = value.servers.filter(({ name, problem }) => !problem && !unticked.includes(name));

  async function save(): Promise<void> {
    if (chosen.length === 0) throw new Error('Choose at least one server.');
    await request('mcp.import', { servers: chosen.map(({ path, name }) => ({ path, name })) });
    onClose();
  }

  if (value.servers.length + value.problems.length === 0) {
    return (
      <div className="card-row">
        <p className="grow muted">
          Claude Desktop, Cursor and VS Code have no servers set up on this machine.
        </p>
        <Button small onClick={onClose}>
          Close
        </Button>
      </div>
    );
  }
  return (
    <Form
      label="Import"
      verb={`Import ${plural(chosen.length, 'server')}`}
      onSubmit={save}
      onDiscard={onClose}
    >
      <div className="mcp-wide mcp-imports">
        {value.servers.map((server, index) => (
          <label key={index} className="row">
            <input
              type="checkbox"
              disabled={Boolean(server.problem)}
              checked={chosen.includes(server)}
              onChange={({ target }) =>
                setUnticked(
                  target.checked
                    ? unticked.filter((name) => name !== server.name)
                    : [...unticked, server.name],
                )
              }
            />
            <span className="grow">
              <strong>{server.name}</strong>
              <small>
                {server.problem ?? (
                  <code>
                    <Literal>{server.target}</Literal>
                  </code>
                )}
              </small>
            </span>
            <span className="chip">{server.source}</span>
          </label>
        ))}
        {value.problems.map((problem) => (
          <Failure key={problem} message={problem} />
        ))}
      </div>
    </Form>
  );
}
