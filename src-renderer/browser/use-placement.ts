// The page is a view of the system's, drawn above the whole window. So it gives way to whatever floats.
import { useLayoutEffect, useRef, useState, type RefObject } from 'react';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';

function isUnderSomething(area: DOMRect): boolean {
  return [...document.querySelectorAll('.floating')].some((floating) => {
    const { left, right, top, bottom } = floating.getBoundingClientRect();
    const overlaps = left < area.right && right > area.left && top < area.bottom && bottom > area.top;
    return overlaps || floating.matches(':modal');
  });
}

/** Keeps that chat's page over the element that is given `stage`. */
export function usePlacement(chatId: string): {
  stage: RefObject<HTMLDivElement | null>;
  isCovered: boolean;
} {
  const stage = useRef<HTMLDivElement>(null);
  const [isCovered, setCovered] = useState(false);

  useLayoutEffect(() => {
    const element = stage.current;
    if (!element) return undefined;
    let sent: string | undefined;
    const update = (): void => {
      const box = element.getBoundingClientRect();
      const { x, y, width, height } = box;
      const shown = isUnderSomething(box) ? undefined : { chatId, area: { x, y, width, height } };
      const wanted = JSON.stringify([shown, devicePixelRatio]);
      if (wanted === sent) return;
      sent = wanted;
      setCovered(!shown);
      void attempt(request('browser.place', { shown }));
    };
    let frame = 0;
    const soon = (): void => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(update);
    };
    const [sizes, changes] = [new ResizeObserver(update), new MutationObserver(soon)];
    sizes.observe(element);
    sizes.observe(document.body);
    changes.observe(document.body, { subtree: true, childList: true, attributeFilter: ['style', 'open'] });
    return () => {
      cancelAnimationFrame(frame);
      sizes.disconnect();
      changes.disconnect();
      void attempt(request('browser.place', {}));
    };
  }, [chatId]);

  return { stage, isCovered };
}
