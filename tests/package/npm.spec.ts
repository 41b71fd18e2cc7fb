// The command line alone, installed by npm. These need a registry, and the git one takes the last commit.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import { writeTree } from '#tests/support/folders.ts';
import { startModelServer } from '#tests/support/model-server.ts';
import { command } from '#tests/support/window.ts';

const run = promisify(execFile);
const repository = join(import.meta.dirname, '../..');
const isTooOld = process.versions.node.localeCompare('22.16', 'en', { numeric: true }) < 0;

const SOURCES = {
  async 'npm pack'(cwd: string) {
    const { stdout } = await run('npm', ['pack', '--silent', repository], { cwd });
    return join(cwd, stdout.trim().split('\n').at(-1)!);
  },
  'a git address': async () => `git+${pathToFileURL(repository).href}`,
};

test.skip(process.platform === 'win32', 'npm is no program there.');

for (const [name, sourceIn] of Object.entries(SOURCES)) {
  test(`takes a turn when installed from ${name}`, async () => {
    test.setTimeout(600_000);
    const root = mkdtempSync(join(tmpdir(), 'sluice-npm-'));
    const model = await startModelServer();
    try {
      const settings = {
        model: 'test/scripted',
        providers: { test: { base_url: model.url } },
        tools: { rules: [{ action: 'allow', tool: 'gre*' }], permissions: { execute_command: 'full' } },
      };
      writeTree(root, {
        'package.json': '{}',
        'home/settings.json': JSON.stringify(settings),
        'project/notes.txt': 'a needle here\n',
      });
      await run('npm', ['install', '--no-audit', '--loglevel=error', await sourceIn(root)], { cwd: root });

      const bin = join(root, 'node_modules/.bin/sluice');
      const env = { ...process.env, SLUICE_HOME: join(root, 'home'), ELECTRON_RUN_AS_NODE: '1' };
      const options = { cwd: join(root, 'project'), env };
      if (isTooOld) await expect(run(bin, ['log'], options)).rejects.toThrow('needs Node 22.16 or later');

      const node = isTooOld ? createRequire(import.meta.url)('electron') : process.execPath;
      const calls = [{ tool: 'grep', args: { pattern: 'needle' } }, command('echo $((6 * 7)) > sum.txt')];
      model.reply({ calls }, { text: 'Done.' });
      expect((await run(node, [bin, 'run', 'Go ahead'], options)).stdout).toContain('Done.');
      expect(model.toolResults()[0]).toContain('a needle here');
      expect(readFileSync(join(root, 'project/sum.txt'), 'utf8')).toBe('42\n');
    } finally {
      await model.close();
      rmSync(root, { recursive: true, force: true });
    }
  });
}
