import './sidebar.css';
import { ScrollText, Settings, SquarePen } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ChatSummary } from '#preload/chats.ts';
import { shortcut, useApp } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { newChat, openActivity, openSettings, useScreen } from '#renderer/state/view.ts';
import { Button, Key } from '#renderer/ui/Button.tsx';
import { SearchField } from '#renderer/ui/fields.tsx';
import { Empty, Failure, Loading } from '#renderer/ui/Status.tsx';
import { ChatList } from './ChatList.tsx';
import { Project } from './Project.tsx';

function SearchResults({ query, chats }: { query: string; chats: ChatSummary[] }): ReactNode {
  const { value, error, reload } = useRequest(() => request('chats.search', { query }), query);
  if (error) return <Failure message={error} onRetry={reload} />;
  if (!value) return <Loading>Searching…</Loading>;
  // The results are a moment's picture; titles and marks come from the live list.
  const live = new Map(chats.map((chat) => [chat.id, chat]));
  const found = value.flatMap(({ id, snippet }) => {
    const chat = live.get(id);
    return chat ? [{ ...chat, snippet }] : [];
  });
  return found.length > 0 ? <ChatList chats={found} byDay={false} /> : <Empty>No chat matches.</Empty>;
}

function Chats({ query }: { query: string }): ReactNode {
  const chats = useApp((app) => app.chats);
  if (query) return <SearchResults query={query} chats={chats} />;
  return chats.length > 0 ? <ChatList chats={chats} byDay /> : <Empty>No chats here yet.</Empty>;
}

export function Sidebar({ withChats }: { withChats: boolean }): ReactNode {
  const workspace = useApp((app) => app.workspace);
  const screen = useScreen();
  const [query, setQuery] = useState('');
  return (
    <nav className="sidebar" aria-label="Chats">
      <Project withBranch={withChats} />
      <div className="sidebar-group">
        <Button look="quiet" icon={SquarePen} onClick={newChat}>
          <span className="grow">New chat</span>
          <Key>{shortcut('N')}</Key>
        </Button>
        <SearchField label="Search chats" value={query} onChange={setQuery} />
      </div>
      <div className="sidebar-chats">{withChats && <Chats key={workspace.path} query={query.trim()} />}</div>
      <div className="sidebar-group">
        <Button
          look="quiet"
          icon={ScrollText}
          aria-current={screen === 'activity' && 'page'}
          onClick={openActivity}
        >
          <span className="grow">Activity</span>
        </Button>
        <Button
          look="quiet"
          icon={Settings}
          aria-current={screen === 'settings' && 'page'}
          onClick={() => openSettings()}
        >
          <span className="grow">Settings</span>
          <Key>{shortcut(',')}</Key>
        </Button>
      </div>
    </nav>
  );
}
