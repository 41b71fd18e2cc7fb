import { useEffect, useState, type ReactNode } from 'react';
import { CopyButton } from '#renderer/ui/CopyButton.tsx';
import { highlight, type Span } from './highlight.ts';

/** Past this, painting the colours would stall the window. */
const MOST_HIGHLIGHTED = 20_000;
const SETTLE_MS = 60;

export function CodeBlock({ code, language }: { code: string; language: string }): ReactNode {
  const [coloured, setColoured] = useState<{ code: string; spans: Span[] }>();

  useEffect(() => {
    if (!language || code.length > MOST_HIGHLIGHTED) return undefined;
    const timer = setTimeout(
      () => void highlight(code, language).then((spans) => setColoured({ code, spans })),
      SETTLE_MS,
    );
    return () => clearTimeout(timer);
  }, [code, language]);

  // While code streams in, the part already coloured stays so and the rest follows plain.
  const head = coloured && code.startsWith(coloured.code) ? coloured : { code: '', spans: [] };
  return (
    <div className="code-block">
      <div className="row">
        <small className="grow truncate">{language}</small>
        <CopyButton label="Copy code" text={code} />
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
