import { isInstalled, isRoot, lacksDisplay, read, run } from '../shell.js';

/** Shared libraries that Electron needs, with their Debian packages. */
const LIBRARIES = {
  'libgtk-3.so.0': 'libgtk-3-0',
  'libnss3.so': 'libnss3',
  'libasound.so.2': 'libasound2',
  'libgbm.so.1': 'libgbm1',
};

const PROGRAMS = { git: 'git', ...(lacksDisplay && { 'xvfb-run': 'xvfb', xauth: 'xauth' }) };

function missingPackages() {
  const known = read('/sbin/ldconfig', ['-p']);
  return [
    ...Object.entries(LIBRARIES).filter(([library]) => !known.includes(library)),
    ...Object.entries(PROGRAMS).filter(([program]) => !isInstalled(program)),
  ].map(([, name]) => name);
}

const hasApt = process.platform === 'linux' && isInstalled('apt-get');

export function installSystemPackages() {
  if (hasApt) installPackages(missingPackages());
}

/** Sluice runs without a sandbox, and then says so. */
export function installSandbox() {
  try {
    if (!isInstalled('bwrap')) installPackages(['bubblewrap']);
  } catch (error) {
    console.warn(`Commands will have no sandbox. ${error.message}`);
  }
}

export function installPackages(missing) {
  if (!hasApt || missing.length === 0) return;
  if (!isRoot) {
    throw new Error(
      `Some system packages are missing. Run:\n\n  sudo apt-get install ${missing.join(' ')}\n`,
    );
  }
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  run('apt-get', ['update', '-qq'], { env });
  run('apt-get', ['install', '-qq', '--yes', '--no-install-recommends', ...missing], { env });
}
