// The DevTools protocol, for one page.
import type { WebContents } from 'electron';
import type { Journal } from './journal.ts';

export type Send = <Reply = unknown>(method: string, params?: object) => Promise<Reply>;

/** Printing opens a dialog of the system's, and a peer connection looks up names without the proxy. */
const DISARM =
  'window.print = () => {}; delete window.RTCPeerConnection; delete window.webkitRTCPeerConnection;';

/** Each frame from another site is a target of its own, and is held until this is done. */
const GUARDS: [string, object?][] = [
  ['Page.enable'],
  ['Page.setInterceptFileChooserDialog', { enabled: true, cancel: true }],
  ['Page.addScriptToEvaluateOnNewDocument', { source: DISARM }],
  ['Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true }],
  ['Runtime.runIfWaitingForDebugger'],
];

export async function attach(contents: WebContents, journal: Journal): Promise<void> {
  const link = contents.debugger;
  const guard = (sessionId?: string): Promise<unknown>[] =>
    GUARDS.map(([method, params = {}]) => link.sendCommand(method, params, sessionId));
  link.attach();
  link.on('message', (_event, method, params: Record<string, string>) => {
    // Not at once: Chromium starts to hold the frame only after this event. Workers refuse the page's commands.
    if (method === 'Target.attachedToTarget')
      setImmediate(() => contents.isDestroyed() || void Promise.allSettled(guard(params.sessionId)));
    if (method === 'Page.fileChooserOpened') journal.block('a file chooser', 'The browser uploads no files.');
    if (method === 'Page.javascriptDialogOpening' && params.type !== 'beforeunload')
      journal.add(`Dialog (${params.type}), dismissed: ${params.message}`);
  });
  // The page behaves as if it had the keyboard, which stays with the user. It also keeps painting while hidden.
  await Promise.all([...guard(), link.sendCommand('Emulation.setFocusEmulationEnabled', { enabled: true })]);
}
