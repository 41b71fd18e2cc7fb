import type { Rule } from '#preload/policy.ts';
import { useApp, useSettings } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { useRevision } from '#renderer/state/revisions.ts';
import { useRequest } from '#renderer/state/use-request.ts';

/** A rule of the settings file, or with `chatId` one of that chat's own. */
export interface PlacedRule {
  rule: Rule;
  chatId?: string;
  title?: string;
}

export type TargetKind = 'path' | 'command' | 'host';

export function targetOf(rule: Rule): { kind: TargetKind; pattern: string } | undefined {
  const kind = (['path', 'command', 'host'] as const).find((candidate) => rule[candidate] !== undefined);
  return kind && { kind, pattern: rule[kind] ?? '' };
}

export function useRules(): { rules: PlacedRule[]; error?: string; reload: () => void } {
  const { rules } = useSettings();
  // A chat's rules also go out of sight with their chat or workspace.
  const place = useApp(({ chats, workspace }) => `${chats.length} ${workspace.path}`);
  const occasion = `${useRevision('permissions')} ${place}`;
  const { value = [], error, reload } = useRequest(() => request('chats.rules'), occasion);
  return { rules: [...rules.map((rule) => ({ rule })), ...value], error, reload };
}
