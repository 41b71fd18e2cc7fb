import './activity.css';
import { Download, LoaderCircle } from 'lucide-react';
import { useEffect, useState, useTransition, type ReactNode } from 'react';
import type { ActivityFilter } from '#preload/activity.ts';
import { useEscapeToChat } from '#renderer/settings/use-escape-to-chat.ts';
import { useApp } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { attempt, showToast } from '#renderer/state/toasts.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { focusOnMount, SearchField } from '#renderer/ui/fields.tsx';
import { plural } from '#renderer/ui/format.ts';
import { Calls } from './Calls.tsx';
import { Filters } from './Filters.tsx';
import { Suggestions } from './Suggestions.tsx';

const TYPING_PAUSE_MS = 150;

async function exportCalls(filter: ActivityFilter): Promise<void> {
  const saved = await request('activity.export', { filter });
  if (saved) showToast({ tone: 'done', text: `Saved ${plural(saved.count, 'call')} to ${saved.path}.` });
}

function NoCalls({ onClear }: { onClear?: () => void }): ReactNode {
  return (
    <div className="centered">
      <p className="muted">
        {onClear
          ? 'No call matches.'
          : 'No calls here yet. Each one will be listed, with what allowed or refused it.'}
      </p>
      {onClear && (
        <Button small onClick={onClear}>
          Clear the filters
        </Button>
      )}
    </div>
  );
}

function WorkspaceActivity({ workspace }: { workspace: string }): ReactNode {
  const [filter, setFilter] = useState<ActivityFilter>({ workspace });
  const [typed, setTyped] = useState('');
  const [exporting, startExport] = useTransition();
  // Calls that have ended are not read again, unless a chat is renamed or deleted.
  const titles = useApp(({ chats }) =>
    chats
      .map(({ id, title }) => id + title)
      .sort()
      .join(),
  );
  const narrowed = Object.entries(filter).some(([key, value]) => key !== 'workspace' && value);

  useEffect(() => {
    const search = typed.trim() || undefined;
    const timer = setTimeout(() => setFilter((current) => ({ ...current, search })), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  function save(): void {
    if (exporting) return;
    startExport(async () => {
      await attempt(exportCalls(filter));
    });
  }

  function clear(): void {
    setTyped('');
    setFilter({ workspace: filter.workspace });
  }

  return (
    <div className="activity">
      <div className="activity-top">
        <div className="row">
          <SearchField
            ref={focusOnMount}
            label="Search calls"
            maxLength={200}
            value={typed}
            onChange={setTyped}
          />
          <Button
            icon={exporting ? LoaderCircle : Download}
            title="Save the calls that match as JSON Lines"
            aria-busy={exporting}
            onClick={save}
          >
            Export
          </Button>
        </div>
        <Filters filter={filter} onChange={setFilter} />
        <Suggestions />
      </div>
      <Calls
        key={JSON.stringify(filter) + titles}
        filter={filter}
        empty={<NoCalls onClear={narrowed ? clear : undefined} />}
      />
    </div>
  );
}

export function Activity(): ReactNode {
  const workspace = useApp((app) => app.workspace.path);
  useEscapeToChat();
  return <WorkspaceActivity key={workspace} workspace={workspace} />;
}
