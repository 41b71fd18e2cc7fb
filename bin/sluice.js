#!/usr/bin/env node
// Starts the built command line on a Node that can run it: this one, or else the one inside Electron.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

/** The first whose SQLite has full-text search. Before 24, Electron's Node is preferred where there is one. */
const OLDEST_NODE = '22.16';
const root = dirname(dirname(fileURLToPath(import.meta.url)));
const bundle = join(root, 'out', 'main', 'cli.js');

function fail(reason) {
  const answer = { status: 'error', output: `Error: ${reason}`, reason };
  if (process.argv.includes('--json')) console.log(JSON.stringify(answer));
  else console.error(`sluice: ${reason}`);
  process.exitCode = 1;
}

async function runHere() {
  // A launcher that is killed outright forwards nothing, but its channel closes.
  process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'));
  process.channel?.unref();
  await import(pathToFileURL(bundle).href);
}

async function runOnElectron() {
  const { fork } = await import('node:child_process');
  const child = fork(import.meta.filename, process.argv.slice(2), {
    execPath: createRequire(import.meta.url)('electron'),
    execArgv: [],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  });
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  // On Windows the console tells the child itself, and `kill` would end it with no time to tidy up.
  for (const name of signals) process.on(name, () => process.platform === 'win32' || child.kill(name));
  child.once('error', (error) => fail(`Electron did not start (${error.message}). Run \`npm run setup\`.`));
  child.once('exit', (code, signal) => {
    for (const name of signals) process.removeAllListeners(name);
    process.exitCode = code ?? 1;
    if (signal) process.kill(process.pid, signal);
  });
}

// `npm start` moves to the package's folder, but a relative path means where the user typed it.
const { npm_lifecycle_event: script, INIT_CWD: typedIn } = process.env;
if (script === 'start' && typedIn && process.cwd() === root) process.chdir(typedIn);

if (!existsSync(bundle)) fail(`Sluice is not built yet. Run \`npm run setup && npm run build\` in ${root}.`);
else if (process.versions.electron || parseInt(process.versions.node) >= 24) await runHere();
else if (existsSync(join(root, 'node_modules', 'electron')))
  await runOnElectron().catch(() => fail(`Electron is not installed. Run \`npm run setup\` in ${root}.`));
else if (process.versions.node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0) await runHere();
else
  fail(
    `Installed without Electron, Sluice needs Node ${OLDEST_NODE} or later; this is ${process.versions.node}.`,
  );
