// The app with hot reload: the page updates in place, and the main process restarts.
import { isRoot, run } from './shell.js';

// Chromium refuses to start its own sandbox as root.
const sandbox = isRoot ? ['--noSandbox'] : [];
const cli = 'node_modules/electron-vite/bin/electron-vite.js';
run(process.execPath, [cli, 'dev', '--watch', ...sandbox, '--', ...process.argv.slice(2)]);
