import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { setExpanded, useTranscript } from '#renderer/state/transcript.ts';

interface DisclosureProps {
  id: string;
  className: string;
  summary: ReactNode;
  /** Rendered only while open. */
  children: ReactNode;
}

export function Disclosure({ id, className, summary, children }: DisclosureProps): ReactNode {
  const open = useTranscript(({ expanded }) => expanded[id] ?? false);
  return (
    <details
      className={`disclosure ${className}`}
      open={open}
      onToggle={(event) => setExpanded(id, event.currentTarget.open)}
    >
      <summary className="row">
        {summary}
        <ChevronRight className="chevron" />
      </summary>
      {open && children}
    </details>
  );
}
