import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from '../shell.js';

const packagesIn = (file) => JSON.parse(readFileSync(join(root, file), 'utf8')).packages;

/** Compares the lock file with npm's own list of what it installed. */
function isCurrent() {
  if (!existsSync(join(root, 'node_modules/.package-lock.json'))) return false;
  const installed = packagesIn('node_modules/.package-lock.json');
  // A plain `npm ci` drops node-pty where it does not compile, and its types with it.
  if (!installed['node_modules/node-pty']) return false;
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, wanted]) =>
      path === '' || (installed[path] ? installed[path].version === wanted.version : wanted.optional),
  );
}

export function installDependencies() {
  if (isCurrent()) return;
  // Several packages warn that they want Node 22. They run on Electron's Node, not on this one.
  // No package's own script is needed but node-pty's, which is a step of its own.
  run('npm', ['ci', '--include=dev', '--include=optional', '--ignore-scripts', '--loglevel=error'], {
    shell: process.platform === 'win32',
  });
}
