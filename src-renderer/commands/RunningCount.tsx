import type { ReactNode } from 'react';
import { useBackground } from './background.ts';

export function RunningCount(): ReactNode {
  const running = useBackground().value?.filter(({ status }) => status === 'running').length;
  if (!running) return null;
  return (
    <b className="count" title={`${running} running`}>
      {running}
    </b>
  );
}
