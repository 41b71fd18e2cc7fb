import { useEffect, useRef, useState, type ReactNode } from 'react';
import { usePane } from './pane.ts';

const STEPS: Record<string, number> = { ArrowLeft: 32, ArrowRight: -32 };

/** The pane's left edge. The style sheet keeps the width within bounds, so the real one is measured. */
export function Resizer(): ReactNode {
  const edge = useRef<HTMLHRElement>(null);
  const [shown, setShown] = useState(0);
  useEffect(() => {
    const pane = edge.current?.parentElement;
    if (!pane) return undefined;
    const observer = new ResizeObserver(() => setShown(pane.offsetWidth));
    observer.observe(pane);
    return () => observer.disconnect();
  }, []);

  const resize = (width: number): void => usePane.setState({ width: Math.max(0, Math.round(width)) });
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- a separator that takes the focus is a control
    <hr
      ref={edge}
      className="resizer"
      aria-label="Width of the pane"
      aria-orientation="vertical"
      aria-valuenow={shown}
      aria-valuemax={innerWidth}
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex
      tabIndex={0}
      onKeyDown={({ key }) => STEPS[key] && resize(shown + STEPS[key])}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        if (currentTarget.hasPointerCapture(pointerId)) resize(innerWidth - clientX);
      }}
      onDoubleClick={() => usePane.setState({ width: undefined })}
    />
  );
}
