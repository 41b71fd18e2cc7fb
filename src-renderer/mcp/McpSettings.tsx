import './mcp.css';
import { ChevronDown, Plus } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Menu, MenuItem } from '#renderer/ui/Menu.tsx';
import { Section } from '#renderer/ui/Section.tsx';
import { Empty, Failure, Loading } from '#renderer/ui/Status.tsx';
import { GithubForm } from './GithubForm.tsx';
import { ImportList } from './ImportList.tsx';
import { PasteForm } from './PasteForm.tsx';
import { Server } from './Server.tsx';
import { ServerForm } from './ServerForm.tsx';
import { useMcp } from './servers.ts';

const WAYS = [
  { label: 'Fill in a form', hint: 'A command to start, or an address', Panel: ServerForm },
  { label: 'Paste JSON', hint: 'As a server’s README gives it', Panel: PasteForm },
  { label: 'GitHub', hint: 'Hosted, or in Docker', Panel: GithubForm },
  { label: 'Import', hint: 'From Claude Desktop, Cursor or VS Code', Panel: ImportList },
];

export function McpSettings(): ReactNode {
  const view = useMcp((state) => state.view);
  const [way, setWay] = useState<(typeof WAYS)[number]>();
  useEffect(() => void attempt(request('mcp.list').then((listed) => useMcp.setState({ view: listed }))), []);
  if (!view) return <Loading>Reading the servers…</Loading>;
  const own = view.servers.filter(({ origin }) => origin === 'settings');
  const ofProject = view.servers.filter(({ origin }) => origin === 'project');

  return (
    <>
      <Section
        title="MCP servers"
        hint="Their tools start on Ask, and have their levels under Tools."
        action={
          <Menu
            align="end"
            onClosed={
              way &&
              (() => document.querySelector<HTMLElement>('.mcp-adding :is(input, textarea, button)')?.focus())
            }
            trigger={
              <Button small icon={Plus}>
                Add a server
                <ChevronDown />
              </Button>
            }
          >
            {WAYS.map((each) => (
              <MenuItem key={each.label} hint={each.hint} onSelect={() => setWay(each)}>
                {each.label}
              </MenuItem>
            ))}
          </Menu>
        }
      >
        {way && (
          <div className="card mcp-adding">
            <way.Panel onClose={() => setWay(undefined)} />
          </div>
        )}
        {(own.length > 0 || !way) && (
          <div className="card">
            {own.map((server) => (
              <Server key={server.name} server={server} />
            ))}
            {own.length === 0 && <Empty>None yet. Add one, or import those that you use elsewhere.</Empty>}
          </div>
        )}
      </Section>
      {ofProject.length + view.problems.length > 0 && (
        <Section title="From this project" hint="Named in its .mcp.json, and offered only to its chats.">
          <div className="card">
            {ofProject.map((server) => (
              <Server key={server.name} server={server} />
            ))}
            {view.problems.map((problem) => (
              <Failure key={problem} message={problem} />
            ))}
          </div>
        </Section>
      )}
    </>
  );
}
