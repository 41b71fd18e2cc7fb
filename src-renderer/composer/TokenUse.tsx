import type { ReactNode } from 'react';
import type { Usage } from '#preload/chats.ts';
import { splitModel } from '#renderer/models/model-name.ts';
import { useSettings } from '#renderer/state/app.ts';
import { formatTokens } from '#renderer/ui/format.ts';

export function TokenUse({
  usage: { contextTokens, inputTokens, outputTokens },
}: {
  usage: Usage;
}): ReactNode {
  const { model, providers } = useSettings();
  if (contextTokens === 0) return null;
  const limit = providers.find(({ name }) => name === splitModel(model)?.provider)?.contextWindow;
  const totals = `In this chat: ${formatTokens(inputTokens)} tokens in, ${formatTokens(outputTokens)} out`;
  return (
    <small className="token-use" title={totals}>
      {limit
        ? `${Math.ceil((contextTokens / limit) * 100)}% of context`
        : `${formatTokens(contextTokens)} tokens`}
    </small>
  );
}
