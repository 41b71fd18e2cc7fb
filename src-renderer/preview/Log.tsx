import './preview.css';
import type { ReactNode } from 'react';
import { useStickToBottom } from '#renderer/chat/use-stick-to-bottom.ts';

/** Output that is still growing. Its end stays in view until the user scrolls up. */
export function Log({ label, children }: { label: string; children: string }): ReactNode {
  const { scroller, content } = useStickToBottom(label);
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so the keyboard must reach it
    <figure ref={scroller} className="log" aria-label={label} tabIndex={0}>
      <div ref={content}>
        <pre>{children}</pre>
      </div>
    </figure>
  );
}
