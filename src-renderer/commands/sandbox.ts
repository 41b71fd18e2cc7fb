import { useEffect } from 'react';
import { create } from 'zustand';
import type { SandboxSupport } from '#preload/shell.ts';
import { useApp } from '#renderer/state/app.ts';
import { messageOf, request } from '#renderer/state/bridge.ts';

/** The probe starts processes, which must not compete with the launch. */
const PROBE_AFTER_MS = 500;

const useSupport = create<{ support?: SandboxSupport }>(() => ({}));

async function probe(): Promise<void> {
  const support = await request('shell.support').catch(
    (error: unknown) => ({ works: false, reason: messageOf(error) }) as const,
  );
  useSupport.setState({ support });
}

export interface SandboxState {
  status: 'unknown' | 'on' | 'off' | 'broken';
  /** What that means for a command, and for a broken one the reason and the remedy. */
  hint: string;
}

export function useSandbox(): SandboxState {
  const setting = useApp((app) => app.settings.shellSandbox);
  const { support } = useSupport();
  const wanted = setting !== 'off' && !support;
  useEffect(() => {
    const timer = wanted ? setTimeout(() => void probe(), PROBE_AFTER_MS) : undefined;
    return () => clearTimeout(timer);
  }, [wanted]);

  if (setting === 'off') return { status: 'off', hint: 'Commands can do all that you can.' };
  if (!support) return { status: 'unknown', hint: 'Checking whether the sandbox works here…' };
  if (support.works)
    return { status: 'on', hint: 'Commands write only to the workspace, and ask before they reach a host.' };
  const meanwhile =
    setting === 'require' ? 'Commands are refused' : 'Commands ask before they run without it';
  return { status: 'broken', hint: `The sandbox does not work here. ${meanwhile}. ${support.reason}` };
}
