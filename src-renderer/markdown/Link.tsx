import type { ReactNode } from 'react';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { FileLink } from './FileLink.tsx';

const OPENABLE = ['http:', 'https:', 'mailto:'];

/** The path in a link such as `my%20notes.md#usage`. A line number stays. */
function fileOf(href: string): string {
  const path = href.replace(/#(?!L\d).*/s, '');
  try {
    return decodeURI(path);
  } catch {
    return path;
  }
}

/** Opens in the user's browser. Where the words are not the address, the real host stands beside them. */
export function Link({
  href,
  text,
  children,
}: {
  href: string;
  text: string;
  children: ReactNode;
}): ReactNode {
  const url = URL.parse(href);
  if (!url || !OPENABLE.includes(url.protocol)) return <FileLink target={fileOf(href)}>{children}</FileLink>;
  const place = url.host || url.pathname;
  const speaksForItself = text === place || (text === href && text.startsWith(`${url.protocol}//${place}`));
  return (
    <>
      <a
        href={url.href}
        title={url.href}
        draggable={false}
        onAuxClick={(event) => event.preventDefault()}
        onClick={(event) => {
          event.preventDefault();
          void attempt(request('app.openLink', { url: url.href }));
        }}
      >
        {children}
      </a>
      {!speaksForItself && <bdi className="link-host"> ({place})</bdi>}
    </>
  );
}
