// What a program sees of this machine, in terms that each system's sandbox can enforce.
import { accessSync, constants } from 'node:fs';
import { peek, realPathOrSame } from '#main/workspace/locate.ts';
import { isInside } from '#main/workspace/paths.ts';
import { repositoryOf } from '#main/workspace/repository.ts';
import { credentialPaths, userFolders } from './hidden.ts';
import { isInsideAny } from './nesting.ts';
import type { Confinement, Hidden } from './sandbox.ts';
import { toolchainPaths } from './toolchains.ts';

/** Whatever it does not name can be read, and not written. */
export interface View {
  /** The user's own folders: hidden, apart from the paths below that lie in them. */
  covers: string[];
  toolchains: string[];
  writable: string[];
  readOnly: string[];
  /** Hidden even within those. */
  secrets: Hidden[];
}

export interface Surroundings {
  sluiceHome: string;
  env: NodeJS.ProcessEnv;
  /** The system's temporary folders, which the sandbox hides in its own way. */
  temporary: string[];
}

function canRead(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

function secretsOf({ workspace, hidden }: Confinement, sluiceHome: string): Hidden[] {
  const project = repositoryOf(workspace) ?? workspace;
  // In a repository of dot files, git would record a blank file as emptied.
  const couldBeCommitted = (path: string): boolean => isInside(project, path) && !isInside(path, workspace);
  const credentials = credentialPaths().filter((path) => path !== workspace && path !== sluiceHome);
  return [
    { path: sluiceHome, blank: true },
    ...credentials.map((path) => ({ path, blank: !couldBeCommitted(path) })),
    ...hidden,
  ];
}

export function viewOf(confinement: Confinement, { sluiceHome, env, temporary }: Surroundings): View {
  const { workspace, writable, seesUserFolders } = confinement;
  const secrets = secretsOf(confinement, sluiceHome);
  const closed = secrets.map(({ path }) => path).filter((path) => !isInside(path, workspace));
  const fixed = [...(writable.includes(workspace) ? [] : [workspace]), ...confinement.readOnly];
  const { readOnly = [], unreadable = [] } = Object.groupBy(
    fixed.filter((path) => peek(path) && !isInsideAny(closed, path)),
    (path) => (canRead(path) ? 'readOnly' : 'unreadable'),
  );

  const personal = seesUserFolders ? [] : userFolders();
  const toolchains = toolchainPaths(env, { hidden: [...temporary, ...personal], workspace }).filter(
    (path) =>
      !temporary.includes(path) && !isInsideAny([workspace, sluiceHome, ...closed], realPathOrSame(path)),
  );
  const shown = [...writable, ...readOnly, ...toolchains];
  return {
    covers: personal.filter((path) => !isInsideAny(shown, path)),
    toolchains,
    writable,
    readOnly,
    secrets: [...secrets, ...unreadable.map((path) => ({ path, blank: false }))],
  };
}
