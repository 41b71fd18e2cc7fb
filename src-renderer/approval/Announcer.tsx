import type { ReactNode } from 'react';
import { useApp } from '#renderer/state/app.ts';
import { useView } from '#renderer/state/view.ts';
import { Literal } from '#renderer/ui/Literal.tsx';
import { describePrompt } from './answers.ts';

/** Tells screen readers of the prompt that is next in this chat, and of the newest in any other. */
export function Announcer(): ReactNode {
  const prompts = useApp((app) => app.prompts);
  const activeId = useView((view) => view.chatId);
  const here = prompts.find(({ chatId }) => !chatId || chatId === activeId);
  const away = prompts.findLast(({ chatId }) => chatId && chatId !== activeId);
  return (
    <div className="visually-hidden" aria-live="assertive">
      {here && (
        <p key={here.id}>
          {here.kind === 'approval' ? 'Approval needed' : 'The model asks'}:{' '}
          <Literal>{describePrompt(here)}</Literal>
        </p>
      )}
      {away && <p key={away.id}>Another chat needs an answer.</p>}
    </div>
  );
}
