import { useCallback, useEffect, useLayoutEffect, useRef, type RefObject } from 'react';
import { composerField, focusComposer, useDraft } from '#renderer/state/drafts.ts';
import { useView } from '#renderer/state/view.ts';
import { isInOverlay, isInTerminal, isTextField } from '#renderer/ui/focus.ts';

const IDLE_MS = 600;

// Kept for the life of the window: the strip must know of typing from before it appeared.
let lastInputAt = -Infinity;
let lastClickAt = -Infinity;
addEventListener('keydown', () => (lastInputAt = performance.now()), true);
addEventListener('input', () => (lastInputAt = performance.now()), true);
addEventListener('pointerdown', () => (lastClickAt = performance.now()), true);

function isBusyElsewhere(): boolean {
  const focused = document.activeElement;
  return (
    !composerField.current ||
    isInOverlay(focused) ||
    isInTerminal(focused) ||
    (isTextField(focused) && focused !== composerField.current)
  );
}

interface StripFocus {
  region: RefObject<HTMLElement | null>;
  /** Focuses the strip itself and not a button, so that Space and Enter answer nothing. */
  take: () => void;
  /** The strip has the focus by its own doing, not the user's. */
  isBorrowed: () => boolean;
}

/** Takes the focus once the composer is empty and the keyboard idle, and gives it back at the end. */
export function useStripFocus(promptId: string): StripFocus {
  const region = useRef<HTMLElement>(null);
  const taken = useRef<{ at: number; from?: HTMLElement }>(undefined);
  const chatId = useView((view) => view.chatId);
  const composerEmpty = useDraft(chatId, ({ text }) => text === '');

  const take = useCallback(() => {
    const focused = document.activeElement;
    const outside =
      focused instanceof HTMLElement && focused !== document.body && !region.current?.contains(focused);
    taken.current = { at: performance.now(), from: outside ? focused : taken.current?.from };
    region.current?.focus({ preventScroll: true });
  }, []);

  useEffect(() => {
    if (!composerEmpty) return undefined;
    let timer: ReturnType<typeof setTimeout>;
    function takeWhenIdle(): void {
      if (region.current?.contains(document.activeElement)) return;
      const wait = isBusyElsewhere() ? IDLE_MS / 3 : lastInputAt + IDLE_MS - performance.now();
      if (wait > 0) timer = setTimeout(takeWhenIdle, wait);
      else take();
    }
    takeWhenIdle();
    return () => clearTimeout(timer);
  }, [promptId, composerEmpty, take]);

  useLayoutEffect(() => {
    const element = region.current;
    return () => {
      if (!element?.contains(document.activeElement) && document.activeElement !== document.body) return;
      if (taken.current?.from?.isConnected) taken.current.from.focus({ preventScroll: true });
      else focusComposer();
    };
  }, []);

  return {
    region,
    take,
    isBorrowed: () =>
      document.activeElement === region.current && (taken.current?.at ?? -Infinity) > lastClickAt,
  };
}
