import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { UsageError } from '#main/common/errors.ts';
import { runInForeground } from '#main/shell/process.ts';
import { realFolder } from '#main/workspace/locate.ts';
import { catchSignals, EXIT, interrupted } from '../exit.ts';
import { printJson } from '../output.ts';
import type { CommonOptions } from '../program.ts';

interface Options extends CommonOptions {
  root: string;
  commands: string[];
}

function requestedFolder([word, ...others]: string[], { workspace, commands }: Options): string | undefined {
  if (word && /^[\w-]+$/.test(word) && !existsSync(word)) {
    throw new UsageError(
      `${word} is neither a folder nor a command. The commands are ${commands.join(', ')}.`,
    );
  }
  if (others.length > 0) throw new UsageError('The window opens one folder. Quote a name that has spaces.');
  const folder = word ?? workspace;
  return folder && realFolder(folder);
}

/** Electron, and the app to give it. A packaged one finds its own, and would take that for the project. */
function windowCommand(root: string): [string, ...string[]] {
  if (process.versions.electron)
    return dirname(root) === process.resourcesPath ? [process.execPath] : [process.execPath, root];
  try {
    // Outside Electron, its package is nothing but the path of its program.
    return [createRequire(import.meta.url)('electron'), root];
  } catch (error) {
    throw new Error(
      'The window needs Electron, which is not installed. Use the packaged app, or `npm start` in a source folder.',
      { cause: error },
    );
  }
}

/** Stays until the window closes. Switches, which follow `--`, go to Electron. */
export async function openWindow(words: string[], options: Options): Promise<number> {
  const { switches = [], names = [] } = Object.groupBy(words, (word) =>
    word.startsWith('--') ? 'switches' : 'names',
  );
  const folder = requestedFolder(names, options);
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error('There is no display to open the window on. The commands in `sluice --help` need none.');
  }
  if (!existsSync(join(options.root, 'out', 'renderer', 'index.html'))) {
    throw new Error(`The window is not built yet. Run \`npm run build\` in ${options.root}.`);
  }

  const [electron, ...app] = windowCommand(options.root);
  // Chromium refuses to start its own sandbox as root.
  if (process.getuid?.() === 0) switches.push('--no-sandbox');
  catchSignals();
  const { code } = await runInForeground(electron, [...switches, ...app, ...(folder ? [folder] : [])], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
    signal: interrupted,
  });
  if (interrupted.aborted) return interrupted.reason;
  if (code !== 0) throw new Error('The window ended with an error.');
  if (options.json) printJson({ status: 'ok' });
  return EXIT.done;
}
