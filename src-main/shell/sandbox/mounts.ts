// The file system that a program sees under bubblewrap.
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { peek, realPathOrSame } from '#main/workspace/locate.ts';
import { openCheckedSync } from '#main/workspace/open.ts';
import { below, isInside } from '#main/workspace/paths.ts';
import { credentialPaths, hostSockets, toolchainFolders, userFolders } from './hidden.ts';
import type { PrivateFolders } from './private-folders.ts';
import type { Confinement } from './sandbox.ts';

/** Where a workspace's cache appears. */
export const CACHE = '/run/sluice-cache';

type Mount = { path: string } & (
  | { kind: 'writable' | 'read-only' | 'toolchain' | 'scratch' }
  | { kind: 'hidden'; blank: boolean; isCover?: true }
  | { kind: 'private'; source: string }
  | { kind: 'overlay'; args: string[] }
);

export interface View {
  confinement: Pick<Confinement, 'workspace' | 'writable' | 'readOnly' | 'hidden' | 'seesUserFolders'>;
  sluiceHome: string;
  folders: PrivateFolders;
  env: NodeJS.ProcessEnv;
  /** For a dry run: bubblewrap's arguments that mount the workspace. Nothing else is then kept. */
  overlay?: string[];
}

function mountsOf({ confinement, sluiceHome, folders, env, overlay }: View): Mount[] {
  const { workspace, writable, readOnly, hidden, seesUserFolders } = confinement;
  const scratch = [...new Set(['/tmp', '/var/tmp', '/run', realPathOrSame(tmpdir())])].filter(
    (path) => peek(path)?.isDirectory() && (path === '/tmp' || !isInside('/tmp', path)),
  );
  const personal = seesUserFolders ? [] : userFolders();
  const toolchains = [...toolchainFolders(env, [...scratch, ...personal]), '/run/current-system'].filter(
    (path) =>
      !scratch.includes(path) &&
      peek(path) &&
      ![workspace, sluiceHome].some((own) => isInside(own, realPathOrSame(path))),
  );
  const shown = [workspace, ...writable, ...readOnly, ...toolchains];
  // A mount point in the lasting /tmp is a name that an earlier command could have replaced with a link.
  const stems = shown
    .filter((path) => isInside('/tmp', dirname(path)))
    .map((path) => join('/tmp', below('/tmp', path).split('/')[0] ?? ''));
  const covers = [...personal, ...new Set(stems)].filter((path) => !shown.includes(path));
  const secrets = [sluiceHome, ...credentialPaths(), ...hostSockets()].filter(
    (path) => path !== workspace || path === sluiceHome,
  );

  const as = (kind: 'writable' | 'read-only' | 'toolchain' | 'scratch', paths: string[]): Mount[] =>
    paths.map((path) => ({ kind, path }));
  const lasting: Mount[] = [
    { kind: 'private', path: '/tmp', source: folders.tmp },
    { kind: 'private', path: CACHE, source: folders.cache },
  ];
  // Under an overlay, what lies inside the workspace is thrown away with it.
  const apart = (paths: string[]): string[] => paths.filter((path) => !isInside(workspace, path));
  return [
    ...as('scratch', overlay ? [...scratch, CACHE] : scratch.filter((path) => path !== '/tmp')),
    ...(overlay ? [] : lasting),
    ...covers.map((path): Mount => ({ kind: 'hidden', path, blank: true, isCover: true })),
    ...as('toolchain', toolchains),
    ...(overlay
      ? [
          { kind: 'overlay', path: workspace, args: overlay } as const,
          ...as('read-only', apart([...writable, ...readOnly])),
        ]
      : [
          ...as('writable', writable),
          ...as('read-only', writable.includes(workspace) ? readOnly : [workspace, ...readOnly]),
        ]),
    ...secrets.map((path): Mount => ({ kind: 'hidden', path, blank: true })),
    ...hidden.map((each): Mount => ({ kind: 'hidden', ...each })),
  ];
}

/**
 * Bubblewrap's arguments, and the descriptors that they refer to from `firstFd` on, for the caller to
 * close. Project paths are mounted by descriptor, so that a running command cannot swap in a link.
 */
export function mountArguments(view: View, firstFd: number): { args: string[]; fds: number[] } {
  const args = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'];
  const fds: number[] = [];
  const sealAtEnd: string[] = [];
  const placed: Mount[] = [];
  // Parents first; among equals, the later one ends up on top.
  for (const mount of mountsOf(view).toSorted((one, other) => one.path.length - other.path.length)) {
    const { path } = mount;
    const around = placed.findLast((other) => isInside(other.path, path));
    if (mount.kind === 'hidden') {
      const isStem =
        around?.path === '/tmp' && around.kind !== 'writable' && dirname(path) === '/tmp' && mount.isCover;
      const isGone =
        around !== undefined && ['hidden', 'scratch', 'private'].includes(around.kind) && !isStem;
      const stats = isGone ? undefined : peek(path);
      if (!stats) continue;
      if (stats.isDirectory()) sealAtEnd.push('--remount-ro', path);
      args.push(
        ...(stats.isDirectory()
          ? ['--perms', mount.blank ? '755' : '000', '--tmpfs', path]
          : ['--ro-bind', mount.blank ? view.folders.blank : view.folders.sealed, path]),
      );
    } else if (mount.kind === 'scratch') args.push('--tmpfs', path);
    else if (mount.kind === 'private') args.push('--bind', mount.source, path);
    else if (mount.kind === 'toolchain') args.push('--ro-bind', path, path);
    else if (mount.kind === 'overlay') args.push(...mount.args, path);
    else {
      fds.push(openCheckedSync(path));
      args.push(
        mount.kind === 'writable' ? '--bind-fd' : '--ro-bind-fd',
        String(firstFd + fds.length - 1),
        path,
      );
    }
    placed.push(mount);
  }
  return { args: [...args, ...sealAtEnd], fds };
}
