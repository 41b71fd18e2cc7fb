// Runs a script on the Node inside Electron, which is the Node that ships.
import { spawnSync } from 'node:child_process';
import electron from 'electron';

const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
const { status } = spawnSync(electron, process.argv.slice(2), { stdio: 'inherit', env });
process.exit(status ?? 1);
