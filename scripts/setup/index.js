// Brings a clone to the point where it builds and runs. Each step does nothing when it is already done.
import { installDependencies } from './dependencies.js';
import { installElectron } from './electron.js';
import { installSandbox, installSystemPackages } from './system-packages.js';
import { installTerminal } from './terminal.js';

try {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    throw new Error(`Sluice needs Node 20.19 or later; this is ${process.versions.node}.`);
  }
  installDependencies();
  installElectron();
  installSystemPackages();
  installSandbox();
  installTerminal();
} catch (error) {
  console.error(`Set-up failed: ${error.message}`);
  process.exit(1);
}
