// The terminal tabs need node-pty, which comes built for macOS and Windows. The rest of Sluice does not.
import { chmodSync, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isInstalled, root, run } from '../shell.js';
import { installPackages } from './system-packages.js';

const nodePty = join(root, 'node_modules/node-pty');
const prebuilt = join(nodePty, `prebuilds/${process.platform}-${process.arch}`);

/** Each is also the name of its Debian package. */
const COMPILERS = ['g++', 'make', 'python3'];

function compile() {
  installPackages(COMPILERS.filter((program) => !isInstalled(program)));
  console.log('Compiling node-pty…');
  // With the headers that came with Node, nothing has to be downloaded.
  const prefix = dirname(dirname(process.execPath));
  const headers = existsSync(join(prefix, 'include/node/common.gypi')) ? [`--nodedir=${prefix}`] : [];
  run('npm', ['rebuild', 'node-pty', '--ignore-scripts=false', '--loglevel=error', ...headers]);
}

export function installTerminal() {
  const helper = join(prebuilt, 'spawn-helper');
  // It is published without the permission to run.
  if (existsSync(helper)) chmodSync(helper, 0o755);
  if (existsSync(prebuilt) || existsSync(join(nodePty, 'build/Release/pty.node'))) return;
  try {
    compile();
  } catch (error) {
    console.warn(`Sluice will have no terminal tabs, since node-pty could not be compiled. ${error.message}`);
  }
}
