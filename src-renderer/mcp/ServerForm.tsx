import { useState, type ReactNode } from 'react';
import type { McpServerView } from '#preload/mcp.ts';
import { request } from '#renderer/state/bridge.ts';
import type { Option } from '#renderer/ui/choices.tsx';
import { focusOnMount, Form, SelectField, TextField } from '#renderer/ui/fields.tsx';
import { toDraft, toEntry, type Draft } from './draft.ts';
import { LinesField } from './LinesField.tsx';

const KINDS: Option<Draft['kind']>[] = [
  { value: 'command', label: 'A command on this machine' },
  { value: 'detect', label: 'An address' },
  { value: 'http', label: 'An address: Streamable HTTP only' },
  { value: 'sse', label: 'An address: SSE only' },
];

const SECRETS = 'A secret moves to the secret store, and then shows as ${secret:…}.';

/** Adds a server, or edits `server`. */
export function ServerForm({ server, onClose }: { server?: McpServerView; onClose: () => void }): ReactNode {
  const saved = server?.entry ?? {};
  const [name, setName] = useState(server?.name ?? '');
  const [draft, setDraft] = useState(() => toDraft(saved));
  const bind = <Key extends keyof Draft>(
    key: Key,
  ): { value: Draft[Key]; onChange: (value: Draft[Key]) => void } => ({
    value: draft[key],
    onChange: (value) => setDraft({ ...draft, [key]: value }),
  });

  async function save(): Promise<void> {
    await request('mcp.save', { name: name.trim(), entry: toEntry(draft, saved), replace: Boolean(server) });
    onClose();
  }

  return (
    <Form label="MCP server" verb="Save" onSubmit={save} onDiscard={onClose}>
      <TextField
        label="Name"
        required
        disabled={Boolean(server)}
        placeholder="files"
        value={name}
        onChange={setName}
      />
      <SelectField ref={server && focusOnMount} label="Runs as" options={KINDS} {...bind('kind')} />
      {draft.kind === 'command' ? (
        <>
          <TextField label="Command" required placeholder="npx" {...bind('command')} />
          <TextField label="Folder" placeholder="Your home folder" {...bind('cwd')} />
          <LinesField label="Arguments" hint="One to a line, without quotes." {...bind('args')} />
          <LinesField label="Variables" hint={`NAME=value, one to a line. ${SECRETS}`} {...bind('env')} />
        </>
      ) : (
        <>
          <div className="mcp-wide">
            <TextField label="Address" required placeholder="https://example.com/mcp" {...bind('url')} />
          </div>
          <LinesField label="Headers" hint={`Name: value, one to a line. ${SECRETS}`} {...bind('headers')} />
        </>
      )}
      <TextField
        label="Timeout in seconds"
        type="number"
        min={0}
        step="any"
        placeholder="60"
        {...bind('timeout')}
      />
      <div>
        <TextField
          label="Only these tools"
          placeholder={`All, or mcp__${name || 'files'}__read_*`}
          {...bind('allowedTools')}
        />
      </div>
      {draft.kind !== 'command' && (
        <details className="mcp-wide" open={Boolean(saved.oauth)}>
          <summary>OAuth, for a server that does not set it up by itself</summary>
          <div className="fields">
            <TextField label="Client id" {...bind('clientId')} />
            <TextField label="Client secret" type="password" autoComplete="off" {...bind('clientSecret')} />
            <TextField label="Authorisation address" type="url" {...bind('authUrl')} />
            <TextField label="Token address" type="url" {...bind('tokenUrl')} />
            <TextField label="Scopes" {...bind('scopes')} />
            <TextField
              label="Redirect port"
              type="number"
              min={0}
              placeholder="18801"
              {...bind('redirectPort')}
            />
          </div>
        </details>
      )}
    </Form>
  );
}
