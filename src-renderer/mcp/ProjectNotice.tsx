import { Plug, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { openSettings, useScreen } from '#renderer/state/view.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { plural } from '#renderer/ui/format.ts';
import { useMcp } from './servers.ts';

/** Tells of a project's servers that wait to be accepted. Dismissed, it stays away until they change. */
export function ProjectNotice(): ReactNode {
  const waiting = useMcp(({ view }) => view)?.servers.filter(({ status }) => status === 'unaccepted') ?? [];
  const [dismissed, setDismissed] = useState<string[]>([]);
  const inChat = useScreen() === 'chat';
  if (!inChat || waiting.every(({ digest }) => dismissed.includes(digest))) return null;
  return (
    <section className="banner row" aria-label="Project servers">
      <Plug />
      <p className="grow">
        This project’s <code>.mcp.json</code> has {plural(waiting.length, 'MCP server')} that you have not
        accepted.
      </p>
      <Button small onClick={() => openSettings('mcp')}>
        Review
      </Button>
      <IconButton
        icon={X}
        label="Not now"
        onClick={() => setDismissed([...dismissed, ...waiting.map(({ digest }) => digest)])}
      />
    </section>
  );
}
