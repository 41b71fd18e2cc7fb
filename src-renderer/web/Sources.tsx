import './web.css';
import type { ReactNode } from 'react';
import type { Source } from '#preload/web.ts';
import { Link } from '#renderer/markdown/Link.tsx';
import { Literal } from '#renderer/ui/Literal.tsx';

/** The pages that a call read or found. */
export function Sources({ sources }: { sources: Source[] }): ReactNode {
  return (
    <ul className="sources" aria-label="Sources">
      {sources.map(({ title, url }, index) => (
        <li key={index}>
          <Link href={url} text={title || url}>
            <Literal>{title || url}</Literal>
          </Link>
        </li>
      ))}
    </ul>
  );
}
