import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/inter/wght-italic.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import './styles/index.css';
import { StrictMode } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { App } from './frame/App.tsx';
import { Crashed } from './frame/Crashed.tsx';
import { messageOf } from './state/bridge.ts';
import { connect } from './state/connect.ts';
import { ErrorBoundary } from './ui/ErrorBoundary.tsx';

const container = document.getElementById('root');
if (!container) throw new Error('index.html has no #root.');
const root = createRoot(container);

const screen = await connect().then(
  () => <App />,
  (error: unknown) => <Crashed message={messageOf(error)} />,
);
flushSync(() =>
  root.render(
    <StrictMode>
      <ErrorBoundary fallback={(message) => <Crashed message={message} />}>{screen}</ErrorBoundary>
    </StrictMode>,
  ),
);
