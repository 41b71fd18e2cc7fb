import { Lightbulb, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Suggestion } from '#preload/activity.ts';
import { useApp } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { useRevision } from '#renderer/state/revisions.ts';
import { attempt, showToast } from '#renderer/state/toasts.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Failure } from '#renderer/ui/Status.tsx';

const MOST_SHOWN = 2;

const NOUNS: Record<string, string> = {
  read_file: 'reads',
  edit_file: 'edits',
  write_file: 'writes',
  list_directory: 'listings',
  grep: 'searches',
};

async function accept({ tool, folder, rule }: Suggestion): Promise<void> {
  await request('rules.change', { add: rule });
  showToast({
    tone: 'done',
    text: `Added a rule that allows ${tool} under ${folder}/, in this workspace.`,
    action: { label: 'Take it back', run: () => void attempt(request('rules.change', { remove: rule })) },
  });
}

export function Suggestions(): ReactNode {
  // Answers are what suggestions are made of.
  const waiting = useApp((app) => app.prompts.length);
  const occasion = `${waiting} ${useRevision('permissions')}`;
  const { value = [], error, reload } = useRequest(() => request('activity.suggestions'), occasion);
  if (error) return <Failure message={error} onRetry={reload} />;
  if (value.length === 0) return null;
  return (
    <ul className="suggestions card" aria-label="Suggested rules">
      {value.slice(0, MOST_SHOWN).map((suggestion) => {
        const { tool, folder, count, rule } = suggestion;
        return (
          <li key={`${tool} ${folder}`} className="card-row">
            <Lightbulb className="accent" />
            <span className="grow">
              {count} {NOUNS[tool] ?? `${tool} calls`} under{' '}
              <code>
                <Literal>{`${folder}/`}</Literal>
              </code>{' '}
              allowed: make it a rule?
              <small>
                <Literal>{`Allows ${tool} on ${rule.path}, in this workspace.`}</Literal>
              </small>
            </span>
            <Button small onClick={() => void attempt(accept(suggestion))}>
              Make it a rule
            </Button>
            <IconButton
              icon={X}
              label="Do not suggest this again"
              onClick={() => void attempt(request('activity.dismiss', { tool, folder })).then(reload)}
            />
          </li>
        );
      })}
    </ul>
  );
}
