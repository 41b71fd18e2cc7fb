import { useState, type ReactNode } from 'react';
import type { Rule } from '#preload/policy.ts';
import { useApp } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { Form, SelectField, TextField, focusOnMount } from '#renderer/ui/fields.tsx';
import { folderName } from '#renderer/ui/format.ts';
import { VERDICTS, optionsOf } from './labels.ts';
import { targetOf, type PlacedRule, type TargetKind } from './rules.ts';

const TARGETS = {
  path: { label: 'A path', example: 'src/**' },
  command: { label: 'A command', example: 'npm test *' },
  host: { label: 'A host', example: '*.example.com' },
  all: { label: 'Every call', example: '' },
};

interface RuleFormProps {
  /** The rule to edit. Without one, the form adds a rule, at first for `tool`. */
  placed?: PlacedRule;
  tool?: string;
  onClose: () => void;
}

export function RuleForm({ placed, tool: givenTool, onClose }: RuleFormProps): ReactNode {
  const here = useApp((app) => app.workspace.path);
  const old = placed?.rule;
  const [action, setAction] = useState(old?.action ?? 'allow');
  const [tool, setTool] = useState(old?.tool ?? givenTool ?? '');
  const [kind, setKind] = useState<TargetKind | 'all'>(old ? (targetOf(old)?.kind ?? 'all') : 'path');
  const [pattern, setPattern] = useState((old && targetOf(old)?.pattern) ?? '');
  const [workspace, setWorkspace] = useState(old ? (old.workspace ?? '') : here);
  const places = [...new Set([here, old?.workspace ?? here])].map((path) => ({
    value: path,
    label: `In ${folderName(path)}`,
  }));

  async function save(): Promise<void> {
    const add: Rule = { action };
    if (tool.trim()) add.tool = tool.trim();
    if (kind !== 'all') add[kind] = pattern.trim();
    if (workspace) add.workspace = workspace;
    if (kind === 'command' && old?.sandbox !== undefined) add.sandbox = old.sandbox;
    await request('rules.change', { remove: old, add, chatId: placed?.chatId });
    onClose();
  }

  return (
    <Form label="Rule" verb="Save rule" onSubmit={save} onDiscard={onClose}>
      <SelectField
        ref={focusOnMount}
        label="Action"
        value={action}
        options={optionsOf(VERDICTS)}
        onChange={setAction}
      />
      <TextField label="Tool" placeholder="Any tool; * matches many" value={tool} onChange={setTool} />
      <SelectField
        label="Applies to"
        value={kind}
        options={optionsOf<TargetKind | 'all'>(TARGETS)}
        onChange={setKind}
      />
      {kind !== 'all' && (
        <TextField
          label="Pattern"
          required
          placeholder={TARGETS[kind].example}
          value={pattern}
          onChange={setPattern}
        />
      )}
      {!placed?.chatId && (
        <SelectField
          label="Where"
          value={workspace}
          options={[...places, { value: '', label: 'Everywhere' }]}
          onChange={setWorkspace}
        />
      )}
    </Form>
  );
}
