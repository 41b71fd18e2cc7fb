// What the user has written and not yet sent, for each chat.
import { createRef } from 'react';
import { create } from 'zustand';

interface Draft {
  text: string;
  /** Sent while a turn ran. It goes out when that turn ends well. */
  queued: string;
  /** Why the last send failed. */
  error?: string;
}

const NEW_CHAT = 'new';
const BLANK: Draft = { text: '', queued: '' };

const useDrafts = create<Record<string, Draft>>(() => ({}));

export function useDraft<Part>(chatId: string | undefined, select: (draft: Draft) => Part): Part {
  return useDrafts((drafts) => select(drafts[chatId ?? NEW_CHAT] ?? BLANK));
}

export function draftOf(chatId: string | undefined): Draft {
  return useDrafts.getState()[chatId ?? NEW_CHAT] ?? BLANK;
}

export function changeDraft(chatId: string | undefined, change: Partial<Draft>): void {
  useDrafts.setState({ [chatId ?? NEW_CHAT]: { ...draftOf(chatId), ...change } });
}

export const composerField = createRef<HTMLTextAreaElement>();

export function focusComposer(): void {
  composerField.current?.focus();
}
