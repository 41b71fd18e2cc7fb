import { useLayoutEffect, useRef, useState, type RefObject } from 'react';

const NEAR_BOTTOM_PX = 8;
/** How long after a wheel, key or pointer event a scroll still counts as the user's doing. */
const STEERING_MS = 300;

interface Sticky {
  scroller: RefObject<HTMLElement | null>;
  content: RefObject<HTMLDivElement | null>;
  following: boolean;
  follow: () => void;
}

/** Keeps the end in view as content grows, until the user scrolls up. A new `resetKey` goes back there. */
export function useStickToBottom(resetKey: string | undefined): Sticky {
  const scroller = useRef<HTMLElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const [leftAt, setLeftAt] = useState<{ key: string | undefined }>();
  const following = !leftAt || leftAt.key !== resetKey;

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || !content.current) return undefined;
    let stuck = following;
    let lastTop = element.scrollTop;
    let steeredAt = -Infinity;

    const observer = new ResizeObserver(() => {
      if (stuck) element.scrollTop = element.scrollHeight;
    });
    observer.observe(element);
    observer.observe(content.current);

    const listeners = new AbortController();
    const options = { signal: listeners.signal, passive: true };
    for (const type of ['wheel', 'keydown', 'pointerdown', 'touchmove']) {
      element.addEventListener(type, (event) => (steeredAt = event.timeStamp), options);
    }
    element.addEventListener(
      'scroll',
      ({ timeStamp }) => {
        const { scrollTop, scrollHeight, clientHeight } = element;
        // Measuring rows also moves the position, and that must not count as leaving.
        const steered = timeStamp - steeredAt < STEERING_MS || element.matches(':active');
        if (scrollHeight - scrollTop - clientHeight < NEAR_BOTTOM_PX) setLeftAt(undefined);
        else if (stuck && steered && scrollTop < lastTop) {
          stuck = false;
          setLeftAt({ key: resetKey });
        }
        lastTop = scrollTop;
      },
      options,
    );
    return () => {
      observer.disconnect();
      listeners.abort();
    };
  }, [following, resetKey]);

  return { scroller, content, following, follow: () => setLeftAt(undefined) };
}
