import './browser.css';
import { ArrowLeft, Ban, RotateCw, Square, X } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import type { TAB_ACTIONS } from '#preload/browser.ts';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Empty, Failure, Spinner } from '#renderer/ui/Status.tsx';
import { usePlacement } from './use-placement.ts';
import { useTab } from './use-tab.ts';

function Stage({ chatId }: { chatId: string }): ReactNode {
  const { stage, isCovered } = usePlacement(chatId);
  return (
    <div ref={stage} className="browser-stage">
      {isCovered && <p className="muted">The page is hidden while a menu or a dialog is open.</p>}
    </div>
  );
}

export function BrowserView(): ReactNode {
  const tab = useTab();
  const address = useRef<HTMLInputElement>(null);
  const act = (action: (typeof TAB_ACTIONS)[number]): void =>
    void (tab && attempt(request('browser.act', { chatId: tab.chatId, action })));

  // Keys meant for the page come here if it suddenly goes, and in a text field they answer no approval.
  useEffect(() => {
    if (tab?.hasKeyboard) address.current?.focus();
  }, [tab?.hasKeyboard]);

  return (
    <>
      <div className="browser-bar row">
        <IconButton icon={ArrowLeft} label="Back" disabled={!tab?.canGoBack} onClick={() => act('back')} />
        <IconButton
          icon={tab?.loading ? Square : RotateCw}
          label={tab?.loading ? 'Stop loading' : 'Reload'}
          disabled={!tab}
          onClick={() => act(tab?.loading ? 'stop' : 'reload')}
        />
        <div className="browser-address grow row">
          <input
            ref={address}
            className="grow"
            aria-label="Address"
            title="Enter moves the keyboard into the page, and F6 brings it back"
            placeholder="No page is open"
            readOnly
            value={tab?.url ?? ''}
            onKeyDown={({ key }) => key === 'Enter' && act('focus')}
          />
          <output className="row" aria-label={tab?.loading ? 'Loading' : undefined}>
            {tab?.loading && <Spinner />}
          </output>
        </div>
        <IconButton icon={X} label="Close the page" disabled={!tab} onClick={() => act('close')} />
      </div>
      {!tab && (
        <Empty>
          The page that the model opens in this chat shows here. The browser tools start Off; turn them on
          under Tools.
        </Empty>
      )}
      {tab?.failure && (
        <Failure message={`The page could not be shown. ${tab.failure}`} onRetry={() => act('reload')} />
      )}
      {tab && !tab.failure && <Stage chatId={tab.chatId} />}
      {tab?.blocked && (
        <output className="browser-blocked row" title={tab.blocked}>
          <Ban />
          <span className="grow">
            <Literal>{tab.blocked}</Literal>
          </span>
        </output>
      )}
    </>
  );
}
