import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReplyEntry } from '#preload/chats.ts';
import { Markdown } from '#renderer/markdown/Markdown.tsx';
import { Spinner } from '#renderer/ui/Status.tsx';
import { Disclosure } from './Disclosure.tsx';

export function Reply({
  reply: { id, text, reasoning, streaming, warnings },
}: {
  reply: ReplyEntry;
}): ReactNode {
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
      {warnings?.map((warning) => (
        <div key={warning} className="notice row">
          <CircleAlert />
          <span className="grow">{warning}</span>
        </div>
      ))}
      {/\S/.test(reasoning) && (
        <Disclosure id={id} className="reasoning" summary={summary}>
          <Markdown text={reasoning} />
        </Disclosure>
      )}
      {text && <Markdown text={text} />}
    </div>
  );
}
