import { useState, type ReactNode } from 'react';
import type { Question } from '#preload/prompts.ts';
import { request } from '#renderer/state/bridge.ts';
import { focusComposer } from '#renderer/state/drafts.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { useReady } from './use-ready.ts';

export function QuestionCard({ question: prompt }: { question: Question }): ReactNode {
  const { id, asker = 'The model', question, options } = prompt;
  const [typed, setTyped] = useState('');
  const ready = useReady(id);

  function reply(text: string | null): void {
    if (!ready || text === '') return;
    void attempt(request('prompts.reply', { promptId: id, text }));
    focusComposer();
  }

  return (
    <section className="prompt question" aria-label="Question">
      <small>{asker} asks</small>
      <h2>{question}</h2>
      {options.length > 0 && (
        <div className="question-options">
          {options.map((option, index) => (
            <Button key={index} aria-disabled={!ready} onClick={() => reply(option)}>
              {option}
            </Button>
          ))}
        </div>
      )}
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          reply(typed.trim());
        }}
      >
        <input
          className="input grow"
          aria-label="Your answer"
          placeholder={options.length > 0 ? 'Or answer in your own words' : 'Your answer'}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" look="primary" disabled={!typed.trim()} aria-disabled={!ready}>
          Answer
        </Button>
        <Button look="quiet" aria-disabled={!ready} onClick={() => reply(null)}>
          Decline
        </Button>
      </form>
    </section>
  );
}
