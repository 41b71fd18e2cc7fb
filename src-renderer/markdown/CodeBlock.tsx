import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { CopyButton } from '#renderer/ui/CopyButton.tsx';
import { highlight, type Span } from './highlight.ts';

/** Past this, painting the colours would stall the window. */
const MOST_HIGHLIGHTED = 20_000;
const SETTLE_MS = 60;
const LINE_HEIGHT = 20;
/** The header and the padding below the code. */
const FRAME_HEIGHT = 43;

export function CodeBlock({ code, language }: { code: string; language: string }): ReactNode {
  const [coloured, setColoured] = useState<{ code: string; spans: Span[] }>();
  const block = useRef<HTMLDivElement>(null);
  // A long reply has many blocks. Each is laid out, coloured and given its button only as it nears the screen.
  const [near, setNear] = useState(false);
  useLayoutEffect(() => {
    const element = block.current;
    const notice = (event: Event): void => {
      if (!(event as ContentVisibilityAutoStateChangeEvent).skipped) setNear(true);
    };
    element?.addEventListener('contentvisibilityautostatechange', notice);
    return () => element?.removeEventListener('contentvisibilityautostatechange', notice);
  }, []);

  useEffect(() => {
    if (!near || !language || code.length > MOST_HIGHLIGHTED) return undefined;
    const timer = setTimeout(
      () => void highlight(code, language).then((spans) => setColoured({ code, spans })),
      SETTLE_MS,
    );
    return () => clearTimeout(timer);
  }, [near, code, language]);

  // While code streams in, the part already coloured stays so and the rest follows plain.
  const head = coloured && code.startsWith(coloured.code) ? coloured : { code: '', spans: [] };
  const height = FRAME_HEIGHT + code.split('\n').length * LINE_HEIGHT;
  return (
    <div ref={block} className="code-block" style={{ containIntrinsicHeight: `auto ${height}px` }}>
      <div className="row">
        <small className="grow truncate">{language}</small>
        {near && <CopyButton label="Copy code" text={code} />}
      </div>
      <pre>
        {head.spans.map(({ text, scope }, index) =>
          scope ? (
            <span key={index} className={scope}>
              {text}
            </span>
          ) : (
            text
          ),
        )}
        {code.slice(head.code.length)}
      </pre>
    </div>
  );
}
