import { Box, PackageOpen, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { openSettings } from '#renderer/state/view.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { useSandbox } from './sandbox.ts';

const LOOKS = {
  unknown: { label: 'Sandbox …', icon: Box, look: '' },
  on: { label: 'Sandbox on', icon: Box, look: '' },
  off: { label: 'Sandbox off', icon: PackageOpen, look: 'bad' },
  broken: { label: 'No sandbox', icon: TriangleAlert, look: 'bad' },
};

export function SandboxButton(): ReactNode {
  const { status, hint } = useSandbox();
  const { label, icon, look } = LOOKS[status];
  return (
    <Button
      look="quiet"
      small
      className={`sandbox-state ${look}`}
      icon={icon}
      title={hint}
      onClick={() => openSettings('general')}
    >
      {label}
    </Button>
  );
}
