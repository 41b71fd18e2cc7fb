import type { ReactNode } from 'react';
import { useTab } from './use-tab.ts';

export function OpenMark(): ReactNode {
  if (!useTab()) return null;
  return (
    <b className="count" title="A page is open">
      1
    </b>
  );
}
