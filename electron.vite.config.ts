import { resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import type { Plugin } from 'vite';

/** Hot reload needs an inline script, inline styles and a socket. A build keeps the strict policy. */
const hotReloadPolicy: Plugin = {
  name: 'hot-reload-policy',
  apply: 'serve',
  transformIndexHtml: (html) =>
    html
      .replace(/(script|style)-src 'self'/g, "$& 'unsafe-inline'")
      .replace("connect-src 'none'", "connect-src 'self'"),
};

export default defineConfig({
  main: {
    build: {
      // Only `dependencies` are left out of the bundle by themselves, and this one is optional.
      externalizeDeps: { include: ['node-pty'] },
      rolldownOptions: {
        input: { app: 'src-main/app/main.ts', cli: 'src-main/cli/main.ts' },
      },
    },
  },
  preload: {
    build: {
      // A sandboxed preload cannot be an ES module.
      rolldownOptions: { input: 'src-preload/index.ts', output: { format: 'cjs' } },
    },
  },
  renderer: {
    root: 'src-renderer',
    plugins: [react(), hotReloadPolicy],
    build: {
      minify: true,
      // The page loads from disk, where size costs far less than over a network.
      chunkSizeWarningLimit: 1500,
      // The page's content policy allows no data: addresses.
      assetsInlineLimit: 0,
      rolldownOptions: {
        input: resolve('src-renderer/index.html'),
        // All that the first screen needs, as one file and not a dozen.
        output: { codeSplitting: { groups: [{ name: 'window', tags: ['$initial'] }] } },
      },
    },
  },
});
