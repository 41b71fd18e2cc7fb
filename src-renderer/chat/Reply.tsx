import type { ReactNode } from 'react';
import type { ReplyEntry } from '#preload/chats.ts';
import { Markdown } from '#renderer/markdown/Markdown.tsx';
import { Spinner } from '#renderer/ui/Status.tsx';
import { Disclosure } from './Disclosure.tsx';

export function Reply({ reply: { id, text, reasoning, streaming } }: { reply: ReplyEntry }): ReactNode {
  const summary =
    streaming && !text ? (
      <>
        <Spinner /> Thinking
      </>
    ) : (
      'Reasoning'
    );
  return (
    <div className="reply">
      {/\S/.test(reasoning) && (
        <Disclosure id={id} className="reasoning" summary={summary}>
          <Markdown text={reasoning} />
        </Disclosure>
      )}
      {text && <Markdown text={text} />}
    </div>
  );
}
