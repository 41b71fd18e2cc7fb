import { Folder, Shield, ShieldCheck, ShieldOff, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { SandboxButton } from '#renderer/commands/SandboxButton.tsx';
import { useApp } from '#renderer/state/app.ts';
import { closeSettings, openSettings, useActiveChat, useScreen } from '#renderer/state/view.ts';
import { TRUST_MODES } from '#renderer/tools/labels.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { UntrustedMarker } from '#renderer/web/UntrustedMarker.tsx';
import { PaneButtons } from './PaneButtons.tsx';

const SHIELDS = { workspace_only: ShieldCheck, prompt: Shield, trust_all: ShieldOff };

export function Header(): ReactNode {
  const screen = useScreen();
  const chat = useActiveChat();
  const workspace = useApp((app) => app.workspace);
  const trustMode = useApp((app) => app.settings.trustMode);
  const titles = {
    chat: chat?.title ?? 'New chat',
    activity: 'Activity',
    settings: 'Settings',
    welcome: 'Welcome',
  };
  return (
    <header className="header row">
      <h1 className="grow truncate">{titles[screen]}</h1>
      {screen === 'chat' && chat?.untrusted && <UntrustedMarker />}
      <span className="header-workspace row muted" title={workspace.path}>
        <Folder />
        <span className="truncate">{workspace.name}</span>
      </span>
      <Button
        look="quiet"
        small
        className={trustMode === 'trust_all' ? 'bad' : ''}
        icon={SHIELDS[trustMode]}
        title={TRUST_MODES[trustMode].hint}
        onClick={() => openSettings('general')}
      >
        {TRUST_MODES[trustMode].label}
      </Button>
      <SandboxButton />
      <PaneButtons />
      {(screen === 'settings' || screen === 'activity') && (
        <IconButton icon={X} label="Close" aria-keyshortcuts="Escape" onClick={closeSettings} />
      )}
    </header>
  );
}
