import { useState, type ReactNode } from 'react';
import type { Rule } from '#preload/policy.ts';
import { useApp } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { Form, SelectField, TextField, focusOnMount } from '#renderer/ui/fields.tsx';
import { folderName } from '#renderer/ui/format.ts';
import { VERDICTS, optionsOf } from './labels.ts';
import { targetOf, type PlacedRule, type TargetKind } from './rules.ts';

const TARGETS = {
  path: { label: 'A path', example: 'src/**', hint: undefined },
  command: {
    label: 'A command',
    example: 'npm test *',
    hint: 'Matched word by word; * stands for any further words.',
  },
  host: {
    label: 'A host',
    example: '*.example.com',
    hint: 'For this machine, name the port: localhost:5432.',
  },
  all: { label: 'Every call', example: '' },
};

const SANDBOX = {
  inside: { label: 'Inside the sandbox' },
  outside: { label: 'Outside the sandbox, with all your authority' },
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
  const usualKind = givenTool === 'execute_command' ? 'command' : 'path';
  const [action, setAction] = useState(old?.action ?? 'allow');
  const [tool, setTool] = useState(old?.tool ?? givenTool ?? '');
  const [kind, setKind] = useState<TargetKind | 'all'>(old ? (targetOf(old)?.kind ?? 'all') : usualKind);
  const [pattern, setPattern] = useState((old && targetOf(old)?.pattern) ?? '');
  const [workspace, setWorkspace] = useState(old ? (old.workspace ?? '') : here);
  const [runs, setRuns] = useState<keyof typeof SANDBOX>(old?.sandbox === false ? 'outside' : 'inside');
  const mayLeave = kind === 'command' && action === 'allow';
  const places = [...new Set([here, old?.workspace ?? here])].map((path) => ({
    value: path,
    label: `In ${folderName(path)}`,
  }));

  async function save(): Promise<void> {
    const add: Rule = { action };
    if (tool.trim()) add.tool = tool.trim();
    if (kind !== 'all') add[kind] = pattern.trim();
    if (workspace) add.workspace = workspace;
    if (mayLeave && runs === 'outside') add.sandbox = false;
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
          hint={TARGETS[kind].hint}
          value={pattern}
          onChange={setPattern}
        />
      )}
      {mayLeave && <SelectField label="Runs" value={runs} options={optionsOf(SANDBOX)} onChange={setRuns} />}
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
