export function isTextField(target: EventTarget | null): boolean {
  return (
    target instanceof HTMLElement && (target.isContentEditable || target.matches('input, textarea, select'))
  );
}

/** Inside a menu, popover or dialog, which has keys of its own. */
export function isInOverlay(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest('.floating') !== null;
}

/** In a terminal or on its tabs, where every key may be meant for a shell. */
export function isInTerminal(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest('.terminals') !== null;
}
