import { defineConfig } from 'vitest/config';

export default defineConfig({
  plugins: [
    {
      // electron-vite bundles a `?modulePath` import for a worker; here the worker runs the source.
      name: 'module-path',
      enforce: 'pre',
      load: (id) =>
        id.endsWith('?modulePath') ? `export default ${JSON.stringify(id.replace('?modulePath', ''))}` : null,
    },
  ],
  test: {
    include: ['tests/unit/**/*.test.ts'], // Most tests wait on other processes, so two cores can carry three files.
    maxWorkers: 3,
    testTimeout: 60_000,
    expect: { poll: { timeout: 15_000 } },
  },
});
