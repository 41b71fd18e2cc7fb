import type { ReactNode } from 'react';
import { revealHidden } from './hidden-characters.ts';

/** Text from a model or a file, with every character that could mislead the eye spelled out. */
export function Literal({ children }: { children: string }): ReactNode {
  return revealHidden(children).map(({ text, hidden }, index) =>
    hidden ? (
      <span key={index} className="hidden-character" data-name={text}>
        {text}
      </span>
    ) : (
      text
    ),
  );
}
