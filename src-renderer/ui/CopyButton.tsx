import { Check, Copy } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { IconButton } from './Button.tsx';

const CONFIRM_MS = 1500;

export function CopyButton({ label, text }: { label: string; text: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    setCopied(await attempt(request('app.copy', { text })));
    setTimeout(() => setCopied(false), CONFIRM_MS);
  }
  return (
    <IconButton icon={copied ? Check : Copy} label={copied ? 'Copied' : label} onClick={() => void copy()} />
  );
}
