import './preview.css';
import type { ReactElement, ReactNode } from 'react';
import { Virtualizer } from 'virtua';
import { Literal } from '#renderer/ui/Literal.tsx';
import type { Line } from './lines.ts';

const MOST_RENDERED_WHOLE = 120;
const SIGNS = { context: ' ', added: '+', removed: '−' };

function renderLine({ kind, text, number }: Line, index: number): ReactElement {
  return (
    <div key={index} className="line" data-kind={kind}>
      {(kind === 'context' || kind === 'added' || kind === 'removed') && (
        <span className="line-gutter">
          {number} {SIGNS[kind]}
        </span>
      )}
      <span className="grow">
        <Literal>{text}</Literal>
      </span>
    </div>
  );
}

/** All of a diff or an output. Lines wrap, so nothing hides beyond the right edge. */
export function Lines({ label, lines }: { label: string; lines: Line[] }): ReactNode {
  if (lines.length === 0) return null;
  const long = lines.length > MOST_RENDERED_WHOLE;
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so the keyboard must reach it
    <figure className="lines" aria-label={label} tabIndex={0}>
      {long ? (
        <Virtualizer data={lines} itemSize={20} ssrCount={30}>
          {renderLine}
        </Virtualizer>
      ) : (
        lines.map(renderLine)
      )}
    </figure>
  );
}
