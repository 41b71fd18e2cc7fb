// A view, as bubblewrap's mounts.
import { closeSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { peek, realPathOrSame } from '#main/workspace/locate.ts';
import { openCheckedSync } from '#main/workspace/open.ts';
import { below, isInside } from '#main/workspace/paths.ts';
import type { PrivateFolders } from './private-folders.ts';
import type { Confinement } from './sandbox.ts';
import { viewOf } from './view.ts';

/** Where a workspace's cache appears. */
export const CACHE = '/run/sluice-cache';

/** On NixOS every program is found through this. */
const NIX_SYSTEM = '/run/current-system';

interface Layout {
  confinement: Confinement;
  sluiceHome: string;
  folders: PrivateFolders;
  env: NodeJS.ProcessEnv;
  /** For a dry run: bubblewrap's arguments that mount the workspace. Nothing else is then kept. */
  overlay?: string[];
}

export interface Mount {
  path: string;
  /** Bubblewrap's arguments, which the path follows. */
  args: string[];
  /** Whether the host's files show at this path. */
  showsHost: boolean;
  /** It takes a descriptor, so that a running command cannot swap in a link. */
  byDescriptor?: true;
  /** It is only there to hide something, and is not needed where that is out of sight already. */
  isMask?: true;
  /** It is made read-only at the end, once it holds the mount points of what lies in it. */
  sealedLast?: true;
}

const scratch = (path: string): Mount => ({ path, args: ['--tmpfs'], showsHost: false });
const replaced = (path: string, by: string): Mount => ({ path, args: ['--bind', by], showsHost: false });
const toolchain = (path: string): Mount => ({ path, args: ['--ro-bind', path], showsHost: true });
const writable = (path: string): Mount => ({
  path,
  args: ['--bind-fd'],
  showsHost: true,
  byDescriptor: true,
});
const readOnly = (path: string): Mount => ({ ...writable(path), args: ['--ro-bind-fd'] });

function emptied(path: string, blank = true): Mount {
  return { path, args: ['--perms', blank ? '755' : '000', '--tmpfs'], showsHost: false, sealedLast: true };
}

function mask(path: string, blank: boolean, folders: PrivateFolders): Mount[] {
  const stats = peek(path);
  if (!stats) return [];
  if (stats.isDirectory()) return [{ ...emptied(path, blank), isMask: true }];
  return [
    { path, args: ['--ro-bind', blank ? folders.blank : folders.sealed], showsHost: false, isMask: true },
  ];
}

/** A read-only mount does not stop a program from connecting to a socket on it. */
function hostSockets(): string[] {
  const bound = readFileSync('/proc/net/unix', 'utf8').matchAll(/^(?:\S+ +){7}(\/.*)$/gm);
  const paths = new Set(Array.from(bound, ([, path = '']) => path));
  return [...paths].filter((path) => peek(path)?.isSocket()).map(realPathOrSame);
}

function temporaryFolders(): string[] {
  const others = new Set(['/var/tmp', '/run', realPathOrSame(tmpdir())]);
  return ['/tmp', ...others.values().filter((path) => !isInside('/tmp', path) && peek(path)?.isDirectory())];
}

/** The lasting /tmp may hold links that an earlier command left, so mount points go in fresh folders within it. */
function stemsInTmp(paths: string[]): string[] {
  if (paths.includes('/tmp')) return [];
  const stems = paths
    .filter((path) => isInside('/tmp', dirname(path)))
    .map((path) => join('/tmp', below('/tmp', path).split('/')[0] ?? ''));
  return [...new Set(stems)].filter((stem) => !paths.includes(stem));
}

/** Of two at one path, the later ends up on top. */
function wantedMounts({ confinement, sluiceHome, folders, env, overlay }: Layout): Mount[] {
  const { workspace } = confinement;
  const temporary = temporaryFolders();
  const view = viewOf(confinement, { sluiceHome, env, temporary });
  const project = [...view.writable, ...view.readOnly];
  const lasting: Record<string, string> = overlay ? {} : { '/tmp': folders.tmp, [CACHE]: folders.cache };
  return [
    ...[...temporary, CACHE].map((path) => (lasting[path] ? replaced(path, lasting[path]) : scratch(path))),
    ...stemsInTmp([...project, ...view.toolchains]).map((path) => emptied(path)),
    ...view.covers.flatMap((path) => mask(path, true, folders)),
    ...[...view.toolchains, ...(peek(NIX_SYSTEM) ? [NIX_SYSTEM] : [])].map(toolchain),
    ...(overlay
      ? [
          { path: workspace, args: overlay, showsHost: true },
          // What lies inside the workspace is thrown away with the overlay.
          ...project.filter((path) => !isInside(workspace, path)).map(readOnly),
        ]
      : [...view.writable.map(writable), ...view.readOnly.map(readOnly)]),
    ...hostSockets().flatMap((path) => mask(path, true, folders)),
    ...view.secrets.flatMap(({ path, blank }) => mask(path, blank, folders)),
  ];
}

/** Parents first, and without masks for what is out of sight already. */
export function mountsOf(layout: Layout): Mount[] {
  const mounts = wantedMounts(layout);
  const placed: Mount[] = [];
  for (const mount of mounts.toSorted((one, other) => one.path.length - other.path.length)) {
    const around = placed.findLast(({ path }) => isInside(path, mount.path));
    if (!mount.isMask || !around || around.showsHost) placed.push(mount);
  }
  return placed;
}

/** Changes when the path is replaced, which takes a mount off it. An inode's number alone is soon used again. */
export function stampOf({ path, args, showsHost, isMask }: Mount): string {
  const stats = showsHost || isMask ? peek(path) : undefined;
  // Commands work in a writable folder, so its change time moves all along.
  return `${stats?.ino} ${args.includes('--bind-fd') ? stats?.birthtimeMs : stats?.ctimeMs}`;
}

/** Bubblewrap's arguments, and the descriptors that they refer to from `firstFd` on, for the caller to close. */
export function mountArguments(mounts: Mount[], firstFd: number): { args: string[]; fds: number[] } {
  const args = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'];
  const fds: number[] = [];
  try {
    for (const mount of mounts) {
      args.push(...mount.args, ...(mount.byDescriptor ? [String(firstFd + fds.length)] : []), mount.path);
      if (mount.byDescriptor) fds.push(openCheckedSync(mount.path));
    }
  } catch (error) {
    for (const fd of fds) closeSync(fd);
    throw error;
  }
  for (const { path, sealedLast } of mounts) if (sealedLast) args.push('--remount-ro', path);
  return { args, fds };
}
