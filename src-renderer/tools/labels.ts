// The words for the policy's values, the same on every screen.
import type { Level, Mode, TrustMode, Verdict } from '#preload/policy.ts';
import type { Option } from '#renderer/ui/choices.tsx';

type Labels<Value extends string> = Record<Value, Omit<Option<Value>, 'value'>>;

export const LEVELS: Labels<Level> = {
  off: { label: 'Off' },
  ask: { label: 'Ask' },
  full: { label: 'Full' },
};

export const VERDICTS: Labels<Verdict> = {
  allow: { label: 'Allow' },
  ask: { label: 'Ask' },
  deny: { label: 'Deny' },
};

export const MODES: Labels<Mode> = {
  general: { label: 'General', hint: 'Talk and look, and act when asked' },
  build: { label: 'Build', hint: 'Carry changes through' },
  plan: { label: 'Plan', hint: 'Nothing changes except docs/plans' },
};

export const TRUST_MODES: Labels<TrustMode> = {
  workspace_only: { label: 'Workspace only', hint: 'Paths outside the workspace are refused.' },
  prompt: { label: 'Ask per folder', hint: 'Sluice asks once for each folder outside the workspace.' },
  trust_all: {
    label: 'Full disk',
    hint: 'Any path is in reach. Levels, rules and protected files still apply.',
  },
};

export const CACHE = {
  label: 'Cache results',
  hint: 'A chat reuses what it has looked up, for as long as the files are unchanged.',
};

export function optionsOf<Value extends string>(labels: Labels<Value>): Option<Value>[] {
  return (Object.keys(labels) as Value[]).map((value) => ({ value, ...labels[value] }));
}
