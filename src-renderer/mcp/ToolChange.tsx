import './mcp.css';
import { ShieldAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ToolInfo } from '#preload/policy.ts';
import { previewLines } from '#renderer/preview/lines.ts';
import { Lines } from '#renderer/preview/Lines.tsx';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Literal } from '#renderer/ui/Literal.tsx';

/** Why a tool that was allowed now asks, with the difference. */
export function ToolChange({ tool: { name, drift } }: { tool: ToolInfo }): ReactNode {
  if (!drift) return null;
  return (
    <div className="mcp-review">
      <div className="row">
        <ShieldAlert />
        <p className="grow">
          <Literal>{`${drift.reason}, so it asks.`}</Literal>
        </p>
        <Button
          small
          aria-label={`Accept ${name} as it is now`}
          onClick={() => void attempt(request('mcp.acceptTool', { tool: name, digest: drift.digest }))}
        >
          Accept
        </Button>
      </div>
      {drift.diff && (
        <Lines
          label={`How ${name} has changed`}
          lines={previewLines({ kind: 'diff', files: [drift.diff] })}
        />
      )}
    </div>
  );
}
