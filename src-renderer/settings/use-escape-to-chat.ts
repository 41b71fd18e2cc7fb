import { closeSettings } from '#renderer/state/view.ts';
import { useKeydown } from '#renderer/ui/use-keydown.ts';

/** For a screen that stands in the conversation's place. */
export function useEscapeToChat(): void {
  useKeydown(document, (event) => {
    if (event.key !== 'Escape' || event.defaultPrevented) return;
    // These have their own use for the key, or hold typing that must not be lost.
    if (event.target instanceof Element && event.target.closest('.prompt, .floating, form, .cm-editor'))
      return;
    event.preventDefault();
    closeSettings();
  });
}
