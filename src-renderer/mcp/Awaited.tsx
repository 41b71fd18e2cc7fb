// What a server waits for from the user.
import { ExternalLink, ShieldAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { McpServerView, SignInStep } from '#preload/mcp.ts';
import { useReady } from '#renderer/approval/use-ready.ts';
import { textLines } from '#renderer/preview/lines.ts';
import { Lines } from '#renderer/preview/Lines.tsx';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { CopyButton } from '#renderer/ui/CopyButton.tsx';
import { Spinner } from '#renderer/ui/Status.tsx';
import { control } from './servers.ts';

export function Acceptance({
  server: { name, target, details, digest, changed, remote },
}: {
  server: McpServerView;
}): ReactNode {
  // An entry that changes under the pointer must not catch a click meant for the one before.
  const ready = useReady(digest);
  return (
    <div className="mcp-review">
      <div className="row">
        <ShieldAlert />
        <p className="grow">
          {changed && <strong>This entry has changed since you accepted it. </strong>}
          {remote
            ? 'Sluice would contact this address, with the values of any variables named here.'
            : 'This command would run with all your rights, outside the sandbox.'}
        </p>
        <Button
          small
          look="primary"
          aria-disabled={!ready}
          onClick={() => ready && void attempt(request('mcp.accept', { name, digest }))}
        >
          Accept and start
        </Button>
      </div>
      <Lines label={`The entry of ${name}`} lines={textLines([target, ...details].join('\n'))} />
    </div>
  );
}

export function SigningIn({ name, step: { url, code } }: { name: string; step: SignInStep }): ReactNode {
  return (
    <div className="mcp-review">
      <div className="row">
        <Spinner />
        <output className="row grow">
          {code
            ? `Enter this code at ${new URL(url).host}:`
            : `Finish signing in at ${new URL(url).host}, in your browser.`}
          {code && <code className="mcp-code">{code}</code>}
          {code && <CopyButton label="Copy the code" text={code} />}
        </output>
        <Button small icon={ExternalLink} onClick={() => void attempt(request('app.openLink', { url }))}>
          Open the page
        </Button>
        <Button small look="quiet" onClick={() => control(name, 'cancel-sign-in')}>
          Cancel
        </Button>
      </div>
    </div>
  );
}
