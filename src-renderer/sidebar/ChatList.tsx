import { useMemo, useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { Virtualizer } from 'virtua';
import type { ChatSummary } from '#preload/chats.ts';
import { useScreen, useView } from '#renderer/state/view.ts';
import { ChatRow } from './ChatRow.tsx';
import { dayLabel, startOfDay } from './days.ts';

/** One stop for the Tab key however long it is; the arrow keys move within it. */
export function ChatList({ chats, byDay }: { chats: ChatSummary[]; byDay: boolean }): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  const activeId = useView((view) => view.chatId);
  const onChatScreen = useScreen() === 'chat';
  const [cursorId, setCursorId] = useState<string>();
  const cursor = Math.max(
    0,
    chats.findIndex(({ id }) => id === (cursorId ?? activeId)),
  );
  const mounted = useMemo(() => [cursor], [cursor]);

  function moveTo(index: number): void {
    const chat = chats[index];
    if (!chat) return;
    flushSync(() => setCursorId(chat.id));
    list.current?.querySelector<HTMLElement>('a[tabindex="0"]')?.focus();
  }

  function startsDay({ updatedAt }: ChatSummary, index: number): boolean {
    const previous = chats[index - 1];
    return byDay && (!previous || startOfDay(previous.updatedAt) !== startOfDay(updatedAt));
  }

  return (
    <div ref={list} className="chat-list">
      <Virtualizer data={chats} itemSize={32} keepMounted={mounted}>
        {(chat, index) => (
          <div key={chat.id}>
            {startsDay(chat, index) && <p className="chat-day">{dayLabel(chat.updatedAt)}</p>}
            <ChatRow
              chat={chat}
              current={onChatScreen && chat.id === activeId}
              tabbable={index === cursor}
              onStep={(step) => moveTo(index + step)}
            />
          </div>
        )}
      </Virtualizer>
    </div>
  );
}
