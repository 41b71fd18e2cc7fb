// Runs a Node script, under a virtual screen where there is no real one.
import { spawnSync } from 'node:child_process';
import { lacksDisplay } from './shell.js';

const screen = lacksDisplay ? ['xvfb-run', '-a', '-s', '-screen 0 1440x900x24'] : [];
const [program, ...args] = [...screen, process.execPath, ...process.argv.slice(2)];
process.exit(spawnSync(program, args, { stdio: 'inherit' }).status ?? 1);
