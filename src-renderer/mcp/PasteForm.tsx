import { useState, type ReactNode } from 'react';
import { request } from '#renderer/state/bridge.ts';
import { Form, TextField } from '#renderer/ui/fields.tsx';
import { LinesField } from './LinesField.tsx';

const EXAMPLE = `{
  "mcpServers": {
    "memory": { "command": "npx", "args": ["-y", "@modelcontextprotocol/server-memory"] }
  }
}`;

export function PasteForm({ onClose }: { onClose: () => void }): ReactNode {
  const [text, setText] = useState('');
  const [name, setName] = useState('');

  async function save(): Promise<void> {
    await request('mcp.paste', { text, name: name.trim() || undefined });
    onClose();
  }

  return (
    <Form label="Pasted servers" verb="Add and start" onSubmit={save} onDiscard={onClose}>
      <LinesField label="JSON" required placeholder={EXAMPLE} value={text} onChange={setText} />
      <TextField label="Name" placeholder="If the JSON gives none" value={name} onChange={setName} />
    </Form>
  );
}
