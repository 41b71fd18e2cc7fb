import { useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { flushSync } from 'react-dom';
import { changeDraft, draftOf, focusComposer } from '#renderer/state/drafts.ts';
import { useView } from '#renderer/state/view.ts';
import { isInOverlay, isInTerminal, isTextField } from '#renderer/ui/focus.ts';
import { StripKeys, type StripAction } from './keys.ts';

interface Options {
  /** Names what the strip shows. */
  shown: string;
  ready: boolean;
  canDryRun: boolean;
  isBorrowed: () => boolean;
  act: (action: StripAction) => void;
}

function handOver(text: string): void {
  const { chatId } = useView.getState();
  // The field must hold the text before the browser adds the key that is going down.
  flushSync(() => changeDraft(chatId, { text: draftOf(chatId).text + text }));
  focusComposer();
}

export function useStripKeys(options: Options): void {
  const keys = useRef<StripKeys>(undefined);
  const latest = useEffectEvent(() => options);

  useEffect(() => {
    const strip = new StripKeys({
      isReady: () => latest().ready,
      canDryRun: () => latest().canDryRun,
      act: (action) => latest().act(action),
      handOver,
    });
    keys.current = strip;
    function onKeyDown(event: KeyboardEvent): void {
      // In a terminal even Alt+1 means something else.
      if ((event.defaultPrevented && !event.altKey) || isInTerminal(event.target)) return;
      const typing = isTextField(event.target) || isInOverlay(event.target);
      const focus = typing ? 'typing' : latest().isBorrowed() ? 'borrowed' : 'free';
      if (strip.press(event, focus)) event.preventDefault();
    }
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);

  useLayoutEffect(() => () => keys.current?.reset(), [options.shown]);
}
