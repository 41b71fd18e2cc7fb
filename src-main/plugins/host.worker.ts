// A plugin's own process: loads its module, and runs one call at a time.
import { registerHooks } from 'node:module';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';

export interface Request {
  args: Record<string, unknown>;
  workspace: string;
}

export type Report = { progress: string } | { output: string } | { failure: string };

/** More than any result may hold. */
const MAX_CHARS = 10_000_000;

const AUTHORS_MODULE = 'data:text/javascript,export const defineTool = (tool) => tool;';

/** On a thread of its own, so that it notices Sluice's death even while the plugin spins. Windows sees to that itself. */
const WATCHDOG = `const { workerData: parent } = require('node:worker_threads');
setInterval(() => process.ppid === parent || process.kill(-process.pid, 'SIGKILL'), 250);`;

const [main = '', parent] = process.argv.slice(2);
const stopper = new AbortController();
let running: Promise<unknown> = Promise.resolve();

const report = (message: Report): void => void process.send?.(message, () => {});

async function run({ args, workspace }: Request): Promise<string> {
  const { default: tool } = await import(pathToFileURL(main).href);
  if (typeof tool?.run !== 'function')
    throw new Error('The module must `export default defineTool({ run })`.');
  const progress = (text: unknown): void => report({ progress: String(text).slice(-4000) });
  const value: unknown = await tool.run(args, { workspace, signal: stopper.signal, progress });
  return typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '');
}

registerHooks({
  resolve: (specifier, context, next) =>
    specifier === 'sluice/plugin' ? { url: AUTHORS_MODULE, shortCircuit: true } : next(specifier, context),
});

// It also keeps the process alive to end its group, should the channel close first.
if (process.platform !== 'win32') new Worker(WATCHDOG, { eval: true, workerData: Number(parent) }).ref();

process.on('message', (request: Request) => {
  running = run(request).then(
    (output) => report({ output: output.slice(0, MAX_CHARS) }),
    (error: unknown) =>
      report({ failure: String(error instanceof Error ? error.message : error).slice(0, MAX_CHARS) }),
  );
});

process.on('SIGTERM', () => {
  stopper.abort();
  void running.finally(() => process.exit());
});
