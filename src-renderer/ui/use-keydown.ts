import { useEffect, useEffectEvent } from 'react';

/** Listeners on the document hear a key before those on the window. */
export function useKeydown(target: GlobalEventHandlers, listener: (event: KeyboardEvent) => void): void {
  const onKey = useEffectEvent(listener);
  useEffect(() => {
    const relay = (event: KeyboardEvent): void => onKey(event);
    target.addEventListener('keydown', relay);
    return () => target.removeEventListener('keydown', relay);
  }, [target]);
}
