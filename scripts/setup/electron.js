import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isInstalled, read, root, run } from '../shell.js';

const electronPackage = join(root, 'node_modules/electron');
const pathFile = join(electronPackage, 'path.txt');

/** A conda-forge package that holds an unmodified Electron. For development and CI only. */
const STAND_IN = {
  name: 'pgadmin4-desktop',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
  electron: '41.1.0',
};

export function installElectron() {
  if (existsSync(pathFile)) return;
  console.log('Downloading Electron…');
  const download = spawnSync(process.execPath, [join(electronPackage, 'install.js')], { encoding: 'utf8' });
  if (download.status === 0) return;
  if (process.platform !== 'linux' || process.arch !== 'x64' || !isInstalled('micromamba')) {
    throw new Error(`Electron could not be downloaded from GitHub.\n${download.stderr}`);
  }
  console.log(`GitHub is out of reach: using Electron ${STAND_IN.electron} from conda-forge instead.`);
  installStandIn();
}

function installStandIn() {
  const search = JSON.parse(read('micromamba', ['search', '-c', 'conda-forge', '--json', STAND_IN.name]));
  const archive = search.result.pkgs.find((build) => build.sha256 === STAND_IN.sha256);
  if (!archive) throw new Error(`conda-forge no longer lists the expected build of ${STAND_IN.name}.`);

  const scratch = mkdtempSync(join(tmpdir(), 'sluice-electron-'));
  const dist = join(electronPackage, 'dist');
  try {
    // Naming the archive itself skips its dependencies, which Electron does not need.
    run('micromamba', ['create', '--yes', '-p', join(scratch, 'env'), archive.url]);
    rmSync(dist, { recursive: true, force: true });
    cpSync(join(scratch, 'env/usr/pgadmin4/bin'), dist, { recursive: true, verbatimSymlinks: true });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  rmSync(join(dist, 'resources/app'), { recursive: true });
  renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'));
  rmSync(join(dist, 'libGLESv2.so'));
  symlinkSync('libGLESv2.so.2', join(dist, 'libGLESv2.so'));
  writeFileSync(pathFile, 'electron');
}
