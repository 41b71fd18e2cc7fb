// Packages the build as a folder, with no network. With --installers, makes this system's installers.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'electron-builder';
import { root } from './shell.js';

const electronDist = join(root, 'node_modules/electron/dist');

/** The Electron that the tests ran on, without the demonstration app that comes with it. */
const installedElectron = {
  electronDist,
  electronVersion: readFileSync(join(electronDist, 'version'), 'utf8').trim(),
  afterPack: ({ appOutDir, packager }) =>
    rmSync(join(packager.getResourcesDir(appOutDir), 'default_app.asar'), { force: true }),
};

// Installers take Electron's own download, so that a stand-in is never released.
const options = process.argv.includes('--installers')
  ? { config: { extraMetadata: { homepage: process.env.SLUICE_HOMEPAGE } } }
  : { dir: true, config: installedElectron };
await build({ projectDir: root, publish: 'never', ...options });
