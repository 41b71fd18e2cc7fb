import { Pencil, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { folderName } from '#renderer/ui/format.ts';
import { Literal } from '#renderer/ui/Literal.tsx';
import { VERDICTS } from './labels.ts';
import { RuleForm } from './RuleForm.tsx';
import { targetOf, type PlacedRule } from './rules.ts';

function placeOf({ rule, chatId, title }: PlacedRule): string {
  if (chatId) return `in the chat “${title}”`;
  return rule.workspace ? `in ${folderName(rule.workspace)}` : 'everywhere';
}

function RuleRow({ placed, onChanged }: { placed: PlacedRule; onChanged: () => void }): ReactNode {
  const [editing, setEditing] = useState(false);
  const { rule, chatId } = placed;
  const target = targetOf(rule);

  function endEditing(): void {
    setEditing(false);
    onChanged();
  }

  if (editing) return <RuleForm placed={placed} onClose={endEditing} />;
  return (
    <div className="rule row">
      <span className="chip" data-verdict={rule.action}>
        {VERDICTS[rule.action].label}
      </span>
      <span className="grow muted" title={rule.workspace}>
        {rule.tool ? <code>{rule.tool}</code> : 'any tool'}
        {target && (
          <>
            {` on ${target.kind} `}
            <code>
              <Literal>{target.pattern}</Literal>
            </code>
          </>
        )}
        {rule.sandbox === false && ' outside the sandbox'} {placeOf(placed)}
      </span>
      <IconButton icon={Pencil} label="Edit rule" onClick={() => setEditing(true)} />
      <IconButton
        icon={Trash2}
        label="Revoke rule"
        onClick={() => void attempt(request('rules.change', { remove: rule, chatId })).then(onChanged)}
      />
    </div>
  );
}

export function RuleList({ rules, onChanged }: { rules: PlacedRule[]; onChanged: () => void }): ReactNode {
  // Keyed by content, so that an open form never passes to another rule when the file changes.
  const unique = new Map(rules.map((placed) => [JSON.stringify([placed.rule, placed.chatId]), placed]));
  return Array.from(unique, ([key, placed]) => <RuleRow key={key} placed={placed} onChanged={onChanged} />);
}
