import { constants } from 'node:fs';
import { startProcess, type ProcessOptions } from '#main/shell/process.ts';
import type { Location } from '#main/workspace/locate.ts';
import { withFolder, withOpen } from '#main/workspace/open.ts';
import { repositoryOf } from '#main/workspace/repository.ts';

export interface Search {
  pattern: string;
  /** Spares ripgrep some files. The caller still tests each match's path. */
  glob?: string;
  /** Longer lines arrive cut. */
  maxLineLength: number;
  signal: AbortSignal;
}

export interface Match {
  /** Below the folder, with forward slashes; empty when one file is searched. */
  path: string;
  line: number;
  text: string;
}

const MATCH = /^(?:\.\/([^\0]*)|<stdin>)\0(\d+):(.*?)\r?$/s;

async function ripgrep(
  { pattern, maxLineLength, signal }: Search,
  where: string[],
  options: ProcessOptions,
  visit: (match: Match) => boolean,
): Promise<{ complete: boolean }> {
  const { rgPath } = await import('@vscode/ripgrep');
  const format = [
    '--null',
    '--line-number',
    '--with-filename',
    '--no-heading',
    '--color=never',
    '--path-separator=/',
  ];
  const quiet = ['--no-config', '--no-messages', '--no-ignore-messages'];
  const lines = ['--crlf', `--max-columns=${maxLineLength}`, '--max-columns-preview'];
  const child = startProcess(rgPath, [...quiet, ...format, ...lines, `--regexp=${pattern}`, ...where], {
    ...options,
    signal,
  });

  let partial = '';
  for await (const chunk of child.stdout.setEncoding('utf8')) {
    const rows = (partial + chunk).split('\n');
    partial = rows.pop() ?? '';
    for (const row of rows) {
      // Other rows are remarks about binary files.
      const [, path = '', line, text = ''] = MATCH.exec(row) ?? [];
      if (line === undefined || visit({ path, line: Number(line), text })) continue;
      child.stop();
      await child.ended;
      return { complete: true };
    }
  }
  const { code, stderr } = await child.ended;
  if (code !== 0 && code !== 1 && stderr) throw new Error(stderr.replace(/^rg: /, ''));
  return { complete: code === 0 || code === 1 };
}

/** An including `--glob` would override the ignore files. A file type does not, but sees only names. */
function narrowedTo(glob = ''): string[] {
  if (glob.startsWith('!')) return [`--glob=${glob}`];
  const name = /(?:^|\/)([\w*.-]+(?:\{[\w.,-]+\})?)$/.exec(glob)?.[1];
  return name ? [`--type-add=wanted:${name}`, '--type=wanted'] : [];
}

/** Gives `visit` each match until it returns false. Not `complete` if some files could not be read. */
export function search(
  target: Location,
  query: Search,
  visit: (match: Match) => boolean,
): Promise<{ complete: boolean }> {
  // Ripgrep gets the very file or folder that was checked, and follows no link inside it.
  if (target.type === 'file') {
    return withOpen(target.path, constants.O_RDONLY, (fd) => ripgrep(query, ['-'], { stdin: fd }, visit));
  }
  const walk = [
    '--hidden',
    '--no-ignore-global',
    ...(repositoryOf(target.path) ? [] : ['--no-require-git']),
    ...narrowedTo(query.glob),
    '--glob=!.git',
    // A name with a line break could pass its matches off as another file's.
    '--glob=!*\n*',
  ];
  return withFolder(target.path, (cwd) => ripgrep(query, [...walk, './'], { cwd }, visit));
}
