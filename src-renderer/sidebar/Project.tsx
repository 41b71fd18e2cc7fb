import { ChevronDown, FolderOpen, GitBranch } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { paced, useDiskChanges } from '#renderer/code/disk.ts';
import { useApp } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { openFolder } from '#renderer/state/view.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { folderName } from '#renderer/ui/format.ts';
import { Menu, MenuItem } from '#renderer/ui/Menu.tsx';

const MOST_RECENT = 8;

function RecentProjects(): ReactNode {
  const { value } = useRequest(() => request('projects.recent'));
  return value?.slice(0, MOST_RECENT).map((path) => (
    <MenuItem key={path} hint={path} onSelect={() => void attempt(request('workspace.open', { path }))}>
      {folderName(path)}
    </MenuItem>
  ));
}

function Branch(): ReactNode {
  const [branch, setBranch] = useState<string | null>(null);
  const [refresh] = useState(() => paced(() => request('files.branch').then(setBranch, () => {})));
  useEffect(refresh, [refresh]);
  useDiskChanges((folders) => (folders?.includes('.git') ?? true) && refresh());
  return (
    branch && (
      <span className="branch row muted" title={`Branch: ${branch}`}>
        <GitBranch />
        <span className="truncate">{branch}</span>
      </span>
    )
  );
}

/** The open project with its branch, and the ways to another. */
export function Project({ withBranch }: { withBranch: boolean }): ReactNode {
  const workspace = useApp((app) => app.workspace);
  return (
    <div className="sidebar-top row">
      <Menu
        trigger={
          <Button look="quiet" small title={workspace.path} aria-label={`Project: ${workspace.name}`}>
            <strong className="truncate">{workspace.name}</strong>
            <ChevronDown />
          </Button>
        }
      >
        <MenuItem onSelect={openFolder}>Open folder…</MenuItem>
        <RecentProjects />
      </Menu>
      <span className="grow">{withBranch && <Branch key={workspace.path} />}</span>
      <IconButton icon={FolderOpen} label="Open folder" onClick={openFolder} />
    </div>
  );
}
