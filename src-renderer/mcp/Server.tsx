import { ChevronRight, Ellipsis } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { McpServerView, McpStatus } from '#preload/mcp.ts';
import { saveSettings } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { Toggle } from '#renderer/ui/choices.tsx';
import { plural } from '#renderer/ui/format.ts';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Menu, MenuItem } from '#renderer/ui/Menu.tsx';
import { Confirm } from '#renderer/ui/Modal.tsx';
import { Failure } from '#renderer/ui/Status.tsx';
import { Acceptance, SigningIn } from './Awaited.tsx';
import { ServerDetails } from './ServerDetails.tsx';
import { ServerForm } from './ServerForm.tsx';
import { control } from './servers.ts';

const STATUS: Record<McpStatus, { label: string; tone?: 'waiting' | 'up' | 'down' }> = {
  connecting: { label: 'Connecting…' },
  connected: { label: 'Connected', tone: 'up' },
  failed: { label: 'Failed', tone: 'down' },
  'sign-in': { label: 'Needs sign-in', tone: 'waiting' },
  disconnected: { label: 'Disconnected' },
  disabled: { label: 'Disabled' },
  unaccepted: { label: 'Not accepted', tone: 'waiting' },
};

/** The one thing that a server in this state most needs. */
function NextStep({ server: { name, status, canSignIn, signingIn } }: { server: McpServerView }): ReactNode {
  if (signingIn || !['failed', 'disconnected', 'sign-in'].includes(status)) return null;
  const signsIn = status === 'sign-in' && canSignIn;
  return (
    <Button
      small
      look={signsIn ? 'primary' : 'outline'}
      onClick={() => control(name, signsIn ? 'sign-in' : 'connect')}
    >
      {signsIn ? 'Sign in' : 'Connect'}
    </Button>
  );
}

export function Server({ server }: { server: McpServerView }): ReactNode {
  const { name, origin, status, problem, target, tools, canSignIn, signedIn, signingIn } = server;
  const [task, setTask] = useState<'edit' | 'remove'>();
  const [expanded, setExpanded] = useState(false);
  const endTask = (): void => setTask(undefined);
  const remove = (): void => void attempt(request('mcp.remove', { name }));
  const isHeld = status === 'disabled' || status === 'unaccepted';

  if (task === 'edit') return <ServerForm server={server} onClose={endTask} />;
  return (
    <section className="mcp-server" aria-label={name}>
      <div className="card-row">
        <IconButton
          icon={ChevronRight}
          className="mcp-expand"
          label={`Tools and log of ${name}`}
          aria-expanded={expanded}
          onClick={() => setExpanded(!expanded)}
        />
        <div className="grow">
          <div className="row">
            <h3 className="truncate">{name}</h3>
            <output className={`chip ${STATUS[status].tone ?? ''}`}>{STATUS[status].label}</output>
            {status === 'connected' && <small>{plural(tools.length, 'tool')}</small>}
          </div>
          {status !== 'unaccepted' && (
            <code className="truncate muted" title={target}>
              <Literal>{target}</Literal>
            </code>
          )}
        </div>
        <NextStep server={server} />
        {origin === 'settings' && (
          <Toggle
            label={`Enable ${name}`}
            value={status !== 'disabled'}
            onChange={(enabled) =>
              saveSettings({ [`tools.mcp_servers.${name}.enabled`]: enabled ? null : false })
            }
          />
        )}
        {(origin === 'settings' || !isHeld) && (
          <Menu align="end" trigger={<IconButton icon={Ellipsis} label={`More for ${name}`} />}>
            {status === 'connected' && (
              <MenuItem onSelect={() => control(name, 'refresh')}>Refresh tools</MenuItem>
            )}
            {!isHeld && status !== 'disconnected' && (
              <MenuItem onSelect={() => control(name, 'disconnect')}>Disconnect</MenuItem>
            )}
            {!isHeld && canSignIn && !signedIn && (
              <MenuItem onSelect={() => control(name, 'sign-in')}>Sign in</MenuItem>
            )}
            {signedIn && <MenuItem onSelect={() => control(name, 'sign-out')}>Sign out</MenuItem>}
            {origin === 'settings' ? (
              <>
                <MenuItem onSelect={() => setTask('edit')}>Edit</MenuItem>
                <MenuItem onSelect={() => setTask('remove')}>Remove</MenuItem>
              </>
            ) : (
              <MenuItem onSelect={remove}>Stop trusting it</MenuItem>
            )}
          </Menu>
        )}
      </div>
      {status === 'unaccepted' && <Acceptance server={server} />}
      {signingIn && <SigningIn name={name} step={signingIn} />}
      {problem && !signingIn && (status === 'failed' || !canSignIn) && <Failure message={problem} />}
      {expanded && <ServerDetails server={server} />}
      {task === 'remove' && (
        <Confirm title={`Remove ${name}?`} verb="Remove" onConfirm={remove} onClose={endTask}>
          It will be stopped, and its entry, secrets and sign-in will be forgotten.
        </Confirm>
      )}
    </section>
  );
}
