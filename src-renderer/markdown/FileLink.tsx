import { createContext, use, type ReactNode } from 'react';
import { useDiskChanges } from '#renderer/code/disk.ts';
import { openFile } from '#renderer/code/pane.ts';
import { splitLine } from '#renderer/code/paths.ts';
import { request } from '#renderer/state/bridge.ts';
import { useRequest } from '#renderer/state/use-request.ts';

const BATCH = 100;
const MAX_LENGTH = 1000;
/** A name with a dot or a slash, and nothing that only code would hold. */
const PATH = /^(?=.*[./\\])[^\s<>|"'`*?;=]{2,300}$/;

/** True inside a link, which cannot hold another. */
export const InLink = createContext(false);

let gathering: { paths: string[]; found: Promise<boolean[]> } | undefined;

/** The paths of one render share a request. */
async function exists(path: string): Promise<boolean> {
  // One path that the main process refuses would fail the others too.
  if (!path || path.length > MAX_LENGTH) return false;
  if (!gathering || gathering.paths.length === BATCH) {
    const paths: string[] = [];
    const found = Promise.resolve().then(() => {
      gathering = undefined;
      return request('files.exist', { paths });
    });
    gathering = { paths, found };
  }
  const index = gathering.paths.push(path) - 1;
  return (await gathering.found)[index] ?? false;
}

/** Opens `target` in the editor if it is a file of the workspace, and is otherwise only its children. */
export function FileLink({ target, children }: { target: string; children: ReactNode }): ReactNode {
  const { path, line } = splitLine(target);
  const { value: found, reload } = useRequest(() => exists(path), path);
  useDiskChanges((folders) => folders ?? reload());
  if (!found) return <span title={target}>{children}</span>;
  return (
    <a
      href={`#${path}`}
      className="file-link"
      title={`Open ${target}`}
      draggable={false}
      onAuxClick={(event) => event.preventDefault()}
      onClick={(event) => {
        event.preventDefault();
        openFile(path, line);
      }}
    >
      {children}
    </a>
  );
}

export function CodeSpan({ text }: { text: string }): ReactNode {
  const code = <code>{text}</code>;
  return !use(InLink) && PATH.test(text) ? <FileLink target={text}>{code}</FileLink> : code;
}
