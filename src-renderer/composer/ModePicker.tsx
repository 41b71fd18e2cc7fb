import { Hammer, Map, MessageCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { focusComposer } from '#renderer/state/drafts.ts';
import { setMode, useMode } from '#renderer/state/view.ts';
import { MODES, optionsOf } from '#renderer/tools/labels.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Menu, MenuItem } from '#renderer/ui/Menu.tsx';

const ICONS = { general: MessageCircle, build: Hammer, plan: Map };

export function ModePicker(): ReactNode {
  const mode = useMode();
  return (
    <Menu
      side="top"
      onClosed={() => document.activeElement === document.body && focusComposer()}
      trigger={
        <Button look="quiet" small icon={ICONS[mode]} aria-label={`Mode: ${MODES[mode].label}`}>
          {MODES[mode].label}
        </Button>
      }
    >
      {optionsOf(MODES).map(({ value, label, hint }) => (
        <MenuItem key={value} hint={hint} checked={value === mode} onSelect={() => setMode(value)}>
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}
