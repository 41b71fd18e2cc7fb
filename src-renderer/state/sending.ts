import type { Mode } from '#preload/policy.ts';
import { findChat, putChat } from './app.ts';
import { messageOf, request } from './bridge.ts';
import { changeDraft, draftOf } from './drafts.ts';
import { attempt } from './toasts.ts';
import { selectChat, useView } from './view.ts';

const inFlight = new Set<string | undefined>();

function joined(...texts: string[]): string {
  return texts.filter(Boolean).join('\n\n');
}

async function send(chatId: string | undefined, text: string, mode: Mode): Promise<void> {
  inFlight.add(chatId);
  try {
    const chat = await request('chats.send', { chatId, text, mode });
    if (!findChat(chat.id)) putChat(chat);
    if (chatId || useView.getState().chatId) return;
    // What was typed in the meantime belongs to the chat that now exists.
    changeDraft(chat.id, { text: draftOf(undefined).text });
    changeDraft(undefined, { text: '' });
    selectChat(chat.id);
  } catch (error) {
    changeDraft(chatId, { text: joined(text, draftOf(chatId).text), error: messageOf(error) });
  } finally {
    inFlight.delete(chatId);
  }
}

export function submitDraft(chatId: string | undefined, mode: Mode): void {
  const { text, queued } = draftOf(chatId);
  if (!text.trim() || inFlight.has(chatId)) return;
  changeDraft(chatId, { text: '', error: undefined });
  if (findChat(chatId)?.running) changeDraft(chatId, { queued: joined(queued, text) });
  else void send(chatId, text, mode);
}

export function sendQueued(chatId: string, mode: Mode): void {
  const { queued } = draftOf(chatId);
  if (!queued) return;
  changeDraft(chatId, { queued: '' });
  void send(chatId, queued, mode);
}

/** Puts a queued message back in the composer. */
export function unqueue(chatId: string | undefined): void {
  const { text, queued } = draftOf(chatId);
  if (queued) changeDraft(chatId, { text: joined(queued, text), queued: '' });
}

export function stopTurn(chatId: string): void {
  unqueue(chatId);
  void attempt(request('chats.stop', { chatId }));
}
