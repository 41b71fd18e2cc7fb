// A plugin's own process: loads its module, and runs one call at a time.
import { registerHooks } from 'node:module';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { Worker } from 'node:worker_threads';

export interface Request {
  args: Record<string, unknown>;
  workspace: string;
}

export type Report = { progress: string } | { output: string } | { failure: string; unloaded: boolean };

/** More than any result may hold. */
const MAX_CHARS = 10_000_000;

const AUTHORS_MODULE = 'sluice:plugin';

/** On a thread of its own, so that it notices Sluice's death even while the plugin spins. Windows sees to that itself. */
const WATCHDOG = `const { workerData: parent } = require('node:worker_threads');
setInterval(() => process.ppid === parent || process.kill(-process.pid, 'SIGKILL'), 250);`;

const [main = '', parent] = process.argv.slice(2);
const stopper = new AbortController();
let loaded = false;
let running: Promise<unknown> = Promise.resolve();

const report = (message: Report): void => void process.send?.(message, () => {});

/** The mistakes of code, as opposed to failures that it reports, come with the place where they were made. */
function describe(error: unknown): string {
  if (!(error instanceof Error)) return typeof error === 'string' ? error : inspect(error);
  const isMistake = [TypeError, ReferenceError, RangeError].some((kind) => error instanceof kind);
  const place = isMistake && /^ +at .*file:.*/m.exec(error.stack ?? '')?.[0];
  const cause = error.cause instanceof Error && `Cause: ${error.cause.message}`;
  return [error.message, place && !place.includes(import.meta.url) && place, cause]
    .filter(Boolean)
    .join('\n');
}

async function run({ args, workspace }: Request): Promise<string> {
  const { default: tool } = await import(pathToFileURL(main).href).catch((error: unknown) => {
    const hint = error instanceof SyntaxError ? '\n`node --check FILE` shows the line.' : '';
    throw new Error(`${main} could not be loaded: ${describe(error)}${hint}`);
  });
  if (typeof tool?.run !== 'function')
    throw new Error('The module must `export default defineTool({ run })`.');
  loaded = true;
  const progress = (text: unknown): void => report({ progress: String(text).slice(-4000) });
  const value: unknown = await tool.run(args, { workspace, signal: stopper.signal, progress });
  return typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '');
}

registerHooks({
  resolve: (specifier, context, next) =>
    specifier === 'sluice/plugin' ? { url: AUTHORS_MODULE, shortCircuit: true } : next(specifier, context),
  load: (url, context, next) =>
    url === AUTHORS_MODULE
      ? { format: 'module', source: 'export const defineTool = (tool) => tool;', shortCircuit: true }
      : next(url, context),
});

// It also keeps the process alive to end its group, should the channel close first.
if (process.platform !== 'win32') new Worker(WATCHDOG, { eval: true, workerData: Number(parent) }).ref();

process.on('message', (request: Request) => {
  running = run(request).then(
    (output) => report({ output: output.slice(0, MAX_CHARS) }),
    (error: unknown) => report({ failure: describe(error).slice(0, MAX_CHARS), unloaded: !loaded }),
  );
});

process.on('SIGTERM', () => {
  stopper.abort();
  void running.finally(() => process.exit());
});
