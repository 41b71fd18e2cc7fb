import './chat.css';
import type { ReactNode } from 'react';
import { shortcut, useApp } from '#renderer/state/app.ts';
import { loadTranscript, useTranscript } from '#renderer/state/transcript.ts';
import { Logo } from '#renderer/ui/Logo.tsx';
import { Failure, Loading } from '#renderer/ui/Status.tsx';
import { Transcript } from './Transcript.tsx';

function NewChat(): ReactNode {
  const { name, scratch } = useApp((app) => app.workspace);
  return (
    <div className="centered">
      <Logo />
      <h2>{scratch ? 'What shall we work on?' : `What shall we do in ${name}?`}</h2>
      <p className="muted">
        {scratch
          ? `No project is open, so files go to a scratch folder. ${shortcut('O')} opens one.`
          : 'Ask a question or describe a change. Nothing runs that you have not allowed.'}
      </p>
      <small>
        <kbd>{shortcut('K')}</kbd> for commands
      </small>
    </div>
  );
}

export function Chat(): ReactNode {
  const chatId = useTranscript((transcript) => transcript.chatId);
  const loading = useTranscript((transcript) => transcript.loading);
  const error = useTranscript((transcript) => transcript.error);
  if (!chatId) return <NewChat />;
  if (!loading && !error) return <Transcript key={chatId} chatId={chatId} />;
  return (
    <div className="centered">
      {error ? (
        <Failure message={error} onRetry={() => void loadTranscript(chatId)} />
      ) : (
        <Loading>Opening the chat…</Loading>
      )}
    </div>
  );
}
