import { useState, type ReactNode } from 'react';
import type { GithubPreset } from '#preload/mcp.ts';
import { request } from '#renderer/state/bridge.ts';
import type { Option } from '#renderer/ui/choices.tsx';
import { Form, SelectField, TextField } from '#renderer/ui/fields.tsx';

const PLACES: Option<GithubPreset['runs']>[] = [
  { value: 'hosted', label: 'At GitHub' },
  { value: 'docker', label: 'In Docker, on this machine' },
];
const ACCESS: Option<'all' | 'read'>[] = [
  { value: 'all', label: 'Read and write' },
  { value: 'read', label: 'Read only' },
];
const METHODS: Option<'token' | 'environment' | 'app'>[] = [
  { value: 'token', label: 'A personal access token' },
  { value: 'environment', label: 'A token from the environment' },
  { value: 'app', label: 'Your own OAuth app' },
];

export function GithubForm({ onClose }: { onClose: () => void }): ReactNode {
  const [name, setName] = useState('github');
  const [runs, setRuns] = useState<GithubPreset['runs']>('hosted');
  const [toolsets, setToolsets] = useState('');
  const [access, setAccess] = useState<'all' | 'read'>('all');
  const [method, setMethod] = useState<'token' | 'environment' | 'app'>('token');
  const [token, setToken] = useState('');
  const [clientId, setClientId] = useState('');
  const [clientSecret, setClientSecret] = useState('');

  async function save(): Promise<void> {
    const preset = {
      runs,
      toolsets: toolsets.match(/[^\s,]+/g) ?? [],
      readOnly: access === 'read',
      ...(method === 'token' && { token: token.trim() }),
      ...(method === 'app' && { clientId: clientId.trim(), clientSecret: clientSecret.trim() }),
    };
    await request('mcp.addGithub', { name: name.trim(), preset });
    onClose();
  }

  return (
    <Form label="GitHub" verb="Save" onSubmit={save} onDiscard={onClose}>
      <TextField label="Name" required value={name} onChange={setName} />
      <SelectField label="Runs" options={PLACES} value={runs} onChange={setRuns} />
      <TextField
        label="Toolsets"
        placeholder="GitHub’s default, or repos, issues, actions"
        value={toolsets}
        onChange={setToolsets}
      />
      <SelectField label="Access" options={ACCESS} value={access} onChange={setAccess} />
      <SelectField label="Sign in with" options={METHODS} value={method} onChange={setMethod} />
      {method === 'token' && (
        <TextField
          label="Token"
          required
          type="password"
          autoComplete="off"
          value={token}
          onChange={setToken}
        />
      )}
      {method === 'environment' && (
        <small className="mcp-wide">
          Sluice takes the first of GITHUB_PERSONAL_ACCESS_TOKEN, GITHUB_TOKEN and GH_TOKEN that it was
          started with.
        </small>
      )}
      {method === 'app' && (
        <>
          <TextField label="Client id" required value={clientId} onChange={setClientId} />
          <TextField
            label="Client secret"
            type="password"
            autoComplete="off"
            hint="Without it you sign in by typing a code. With it, the app’s callback must be http://127.0.0.1:18801/callback."
            value={clientSecret}
            onChange={setClientSecret}
          />
        </>
      )}
    </Form>
  );
}
