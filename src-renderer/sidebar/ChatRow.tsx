import { Ellipsis } from 'lucide-react';
import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import type { ChatSummary } from '#preload/chats.ts';
import { useApp } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { openChat } from '#renderer/state/view.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { focusOnMount } from '#renderer/ui/fields.tsx';
import { Menu, MenuItem } from '#renderer/ui/Menu.tsx';
import { Confirm } from '#renderer/ui/Modal.tsx';
import { Spinner } from '#renderer/ui/Status.tsx';

type Task = 'rename' | 'delete';

function Mark({ chat }: { chat: ChatSummary }): ReactNode {
  const waiting = useApp(({ prompts }) => prompts.some(({ chatId }) => chatId === chat.id));
  if (!waiting && !chat.running) return null;
  const label = waiting ? 'Waiting for you' : 'Running';
  return (
    <span className="chat-mark" title={label}>
      {waiting ? <span className="waiting-dot" /> : <Spinner />}
      <span className="visually-hidden">{label}</span>
    </span>
  );
}

function Rename({ chat, onDone }: { chat: ChatSummary; onDone: () => void }): ReactNode {
  return (
    <input
      ref={focusOnMount}
      className="input"
      aria-label="Chat title"
      defaultValue={chat.title}
      onFocus={(event) => event.target.select()}
      onBlur={(event) => {
        const title = event.target.value.trim();
        if (title && title !== chat.title) void attempt(request('chats.update', { chatId: chat.id, title }));
        onDone();
      }}
      onKeyDown={(event) => {
        if (event.nativeEvent.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
        event.preventDefault();
        if (event.key === 'Escape') event.currentTarget.value = chat.title;
        event.currentTarget.blur();
      }}
    />
  );
}

interface ChatRowProps {
  chat: ChatSummary;
  current: boolean;
  tabbable: boolean;
  onStep: (step: number) => void;
}

export function ChatRow({ chat, current, tabbable, onStep }: ChatRowProps): ReactNode {
  const link = useRef<HTMLAnchorElement>(null);
  const [task, setTask] = useState<Task>();
  // A task starts only once the menu has let go of the focus.
  const picked = useRef<Task>(undefined);
  const tabIndex = tabbable ? 0 : -1;

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'ArrowDown') onStep(1);
    else if (event.key === 'ArrowUp') onStep(-1);
    else if (event.key === 'F2') setTask('rename');
    else if (event.key === 'Delete') setTask('delete');
    else return;
    event.preventDefault();
  }

  function endRename(): void {
    flushSync(() => setTask(undefined));
    link.current?.focus();
  }

  function startPicked(): void {
    if (document.activeElement === document.body) link.current?.focus();
    setTask(picked.current);
    picked.current = undefined;
  }

  if (task === 'rename') return <Rename chat={chat} onDone={endRename} />;
  return (
    <div className="chat-row">
      <a
        ref={link}
        href={`#${chat.id}`}
        draggable={false}
        tabIndex={tabIndex}
        aria-current={current && 'page'}
        onKeyDown={onKeyDown}
        onClick={(event) => {
          event.preventDefault();
          openChat(chat.id);
        }}
      >
        <span className="grow">
          <span className="truncate">{chat.title}</span>
          {chat.snippet && <small className="truncate">{chat.snippet}</small>}
        </span>
        <Mark chat={chat} />
      </a>
      <Menu
        trigger={<IconButton icon={Ellipsis} label="Chat actions" tabIndex={tabIndex} />}
        onClosed={startPicked}
      >
        <MenuItem onSelect={() => (picked.current = 'rename')}>Rename</MenuItem>
        <MenuItem onSelect={() => (picked.current = 'delete')}>Delete…</MenuItem>
      </Menu>
      {task === 'delete' && (
        <Confirm
          title="Delete this chat?"
          verb="Delete"
          onConfirm={() => void attempt(request('chats.delete', { chatId: chat.id }))}
          onClose={() => setTask(undefined)}
        >
          “{chat.title}” will be gone for good. Files that it changed stay as they are.
        </Confirm>
      )}
    </div>
  );
}
