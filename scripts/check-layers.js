// Imports point one way. Each layer lists the layers that it may import, besides itself.
import { readFileSync, readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { root } from './shell.js';

const BASE = ['src-preload', 'common'];
const LAYERS = {
  'src-preload': [],
  'src-renderer': ['src-preload'],
  common: [],
  store: [...BASE],
  net: [...BASE],
  shell: [...BASE, 'workspace', 'store', 'net'],
  workspace: [...BASE, 'store'],
  gate: [...BASE, 'store', 'workspace', 'shell', 'net'],
  tools: [...BASE, 'gate', 'workspace', 'shell', 'net'],
  plugins: [...BASE, 'gate', 'store', 'shell'],
  mcp: [...BASE, 'gate', 'store', 'workspace', 'shell', 'net'],
  agent: [...BASE, 'gate', 'store', 'workspace', 'net'],
  core: [...BASE, 'mcp', 'agent', 'plugins', 'tools', 'gate', 'store', 'workspace', 'shell'],
  cli: [...BASE, 'mcp', 'core', 'agent', 'gate', 'store', 'workspace', 'shell'],
  app: [...BASE, 'mcp', 'core', 'agent', 'gate', 'store', 'workspace', 'shell', 'net'],
};

/** Modules that are doors to the outside, and the only places that may open them. */
const DOORS = {
  electron: ['src-main/app/', 'src-preload/index.ts'],
  'electron-store': ['src-main/app/'],
  'node:child_process': ['src-main/shell/process.ts'],
  'node-pty': ['src-main/shell/terminal.worker.ts'],
  'node:sqlite': ['src-main/store/'],
  undici: ['src-main/net/'],
  'cross-spawn': ['src-main/shell/process.ts'],
  '@modelcontextprotocol/sdk': ['src-main/mcp/'],
  'node:http': ['src-main/net/proxy.ts', 'src-main/net/callback.ts'],
  'node:https': [],
};

const IMPORT = /(?:\bfrom |\bimport |\bimport\()'([^']+)'/g;

function layerOf(path) {
  const [top, folder] = path.split('/');
  return top === 'src-main' ? folder.replace(/\.ts$/, '') : top;
}

function problemWith(file, specifier) {
  const layer = layerOf(file);
  const [module] = /^(@[^/]+\/)?[^/]*/.exec(specifier);
  if (DOORS[module]?.every((place) => !file.startsWith(place))) return `${specifier} is not for this file`;
  if (layer === 'src-renderer' && specifier.startsWith('node:')) return 'the renderer has no Node';
  if (!/^[.#]/.test(specifier) || specifier.endsWith('/package.json')) return undefined;
  const target = layerOf(
    specifier.startsWith('#') ? `src-${specifier.slice(1)}` : posix.join(posix.dirname(file), specifier),
  );
  return target === layer || LAYERS[layer]?.includes(target)
    ? undefined
    : `${layer} may not import ${target}`;
}

const files = ['src-main', 'src-preload', 'src-renderer']
  .flatMap((top) =>
    readdirSync(`${root}/${top}`, { recursive: true, encoding: 'utf8' }).map((name) => `${top}/${name}`),
  )
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => /\.tsx?$/.test(file));

for (const file of files) {
  for (const [, specifier] of readFileSync(`${root}/${file}`, 'utf8').matchAll(IMPORT)) {
    const problem = problemWith(file, specifier);
    if (!problem) continue;
    console.error(`${file}: '${specifier}': ${problem}`);
    process.exitCode = 1;
  }
}
