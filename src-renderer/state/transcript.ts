// The entries of the chat on screen.
import { create } from 'zustand';
import type { ChatEvent, Entry } from '#preload/chats.ts';
import { messageOf, request } from './bridge.ts';
import { applyEvents, replayable, type EntryEvent } from './entries.ts';

export type Retry = Extract<ChatEvent, { type: 'retry' }>;

interface Transcript {
  chatId?: string;
  loading: boolean;
  error?: string;
  entries: Entry[];
  retry?: Retry;
  /** Entries that the user has opened. Kept here because rows off screen are unmounted. */
  expanded: Record<string, boolean>;
}

export const useTranscript = create<Transcript>(() => ({ loading: false, entries: [], expanded: {} }));

let pending: EntryEvent[] = [];
let latestLoad = 0;

export async function loadTranscript(chatId: string | undefined): Promise<void> {
  const load = ++latestLoad;
  pending = [];
  useTranscript.setState({ chatId, loading: Boolean(chatId), entries: [], expanded: {} }, true);
  if (!chatId) return;
  try {
    const { entries } = await request('chats.read', { chatId });
    if (load !== latestLoad) return;
    useTranscript.setState({ loading: false, entries: applyEvents(entries, replayable(pending.splice(0))) });
  } catch (error) {
    if (load === latestLoad) useTranscript.setState({ loading: false, error: messageOf(error) });
  }
}

function flush(): void {
  const { loading, entries } = useTranscript.getState();
  if (loading || pending.length === 0) return;
  useTranscript.setState({ entries: applyEvents(entries, pending.splice(0)), retry: undefined });
}

export function followTranscript(event: EntryEvent | Retry): void {
  if (event.chatId !== useTranscript.getState().chatId) return;
  if (event.type === 'retry') {
    flush();
    useTranscript.setState({ retry: event });
    return;
  }
  pending.push(event);
  // Text can arrive far faster than it can be painted, so deltas wait for the next frame.
  if (event.type === 'entry') flush();
  else if (pending.length === 1) requestAnimationFrame(flush);
}

export function setExpanded(entryId: string, open: boolean): void {
  useTranscript.setState(({ expanded }) => ({ expanded: { ...expanded, [entryId]: open } }));
}
