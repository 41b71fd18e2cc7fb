import type { ReactNode } from 'react';
import type { ActivityRow } from '#preload/activity.ts';
import type { Rule } from '#preload/policy.ts';
import { useSettings } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { useRevision } from '#renderer/state/revisions.ts';
import { attempt, showToast } from '#renderer/state/toasts.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { LEVELS } from '#renderer/tools/labels.ts';
import { levelKey, saveLevels } from '#renderer/tools/levels.ts';
import { targetOf } from '#renderer/tools/rules.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Failure } from '#renderer/ui/Status.tsx';

const OVERRIDDEN = <span className="chip">set by the environment</span>;

async function revoke(rule: Rule, chatId: string | undefined): Promise<void> {
  await request('rules.change', { remove: rule, chatId });
  showToast({
    tone: 'done',
    text: `Revoked the ${rule.action} rule for ${targetOf(rule)?.pattern ?? rule.tool}.`,
    action: { label: 'Put it back', run: () => void attempt(request('rules.change', { add: rule, chatId })) },
  });
}

function RevokeRule({ rule, chatId }: { rule: Rule; chatId?: string }): ReactNode {
  const overridden = useSettings().overridden.includes('tools.rules');
  const {
    value: place,
    error,
    reload,
  } = useRequest(() => request('activity.findRule', { rule, chatId }), String(useRevision('permissions')));
  if (error) return <Failure message={error} onRetry={reload} />;
  if (!place) return null;
  if (place === 'gone') return <small>This rule is gone.</small>;
  if (place === 'settings' && overridden) return OVERRIDDEN;
  const scope = place === 'chat' ? 'this chat’s' : rule.workspace ? 'the workspace’s' : 'the global';
  return (
    <Button small onClick={() => void attempt(revoke(rule, place === 'chat' ? chatId : undefined))}>
      Revoke {scope} rule
    </Button>
  );
}

function LowerLevel({ tool }: { tool: string }): ReactNode {
  const { tools, overridden } = useSettings();
  const level = tools.find(({ name }) => name === tool)?.level;
  if (!level) return null;
  if (level !== 'full') return <small>It is on {LEVELS[level].label} now.</small>;
  if (overridden.includes(levelKey(tool))) return OVERRIDDEN;
  return (
    <Button small onClick={() => void saveLevels([[tool, 'ask']])}>
      Set to Ask
    </Button>
  );
}

/** Takes back whatever decided a call, where that is something that lasts. */
export function Revoke({ row: { tool, status, decider, chatId } }: { row: ActivityRow }): ReactNode {
  if (decider?.rule) return <RevokeRule rule={decider.rule} chatId={chatId} />;
  const wasOnFull = decider?.by === 'level' && status !== 'refused';
  return (wasOnFull || decider?.answer === 'always') && <LowerLevel tool={tool} />;
}
