import './approval.css';
import type { ReactNode } from 'react';
import type { Prompt } from '#preload/prompts.ts';
import { useApp } from '#renderer/state/app.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { revealChat, useView } from '#renderer/state/view.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { folderName } from '#renderer/ui/format.ts';
import { Literal } from '#renderer/ui/Literal.tsx';
import { describePrompt } from './answers.ts';
import { QuestionCard } from './QuestionCard.tsx';
import { Strip } from './Strip.tsx';

function Elsewhere({ prompt, chatId, more }: { prompt: Prompt; chatId: string; more: number }): ReactNode {
  const title = useApp(({ chats }) => chats.find(({ id }) => id === chatId)?.title);
  return (
    <section className="elsewhere row" aria-label="Waiting elsewhere">
      <span className="waiting-dot" />
      <span className="grow truncate">
        Waiting in {title ? `“${title}”` : folderName(prompt.workspace)}
        <span className="muted">
          : <Literal>{describePrompt(prompt)}</Literal>
        </span>
      </span>
      {more > 0 && <small>and {more} more</small>}
      <Button small onClick={() => void attempt(revealChat(chatId))}>
        Show
      </Button>
    </section>
  );
}

/** All that waits for the user: this chat's prompts in full, and a way to the others. */
export function Prompts(): ReactNode {
  const prompts = useApp((app) => app.prompts);
  const activeId = useView((view) => view.chatId);
  const here = prompts.filter(({ chatId }) => !chatId || chatId === activeId);
  const [away, ...furtherAway] = prompts.filter((prompt) => !here.includes(prompt));
  const question = here.find((prompt) => prompt.kind === 'question');
  const approvals = here.filter((prompt) => prompt.kind === 'approval');
  return (
    <>
      {away?.chatId && <Elsewhere prompt={away} chatId={away.chatId} more={furtherAway.length} />}
      {question && <QuestionCard key={question.id} question={question} />}
      {approvals[0] && <Strip first={approvals[0]} queue={approvals} />}
    </>
  );
}
