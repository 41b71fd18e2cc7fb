import type { ReactNode } from 'react';
import { plural } from '#renderer/ui/format.ts';
import { Literal } from '#renderer/ui/Literal.tsx';

/** More than the widest row can show. */
const MOST_CHARS = 400;

/** The start of a command, for a row of one line. */
export function CommandLine({ children }: { children: string }): ReactNode {
  const [first = '', ...rest] = children.trim().split('\n');
  return (
    <>
      <span className="truncate">
        <code>
          <Literal>{first.slice(0, MOST_CHARS)}</Literal>
        </code>
      </span>
      {rest.length > 0 && <small className="more-lines">+{plural(rest.length, 'line')}</small>}
    </>
  );
}
