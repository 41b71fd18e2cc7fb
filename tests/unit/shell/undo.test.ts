import { existsSync, rmSync, writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { snapshot, writeTree } from '#tests/support/folders.ts';
import { startShell } from '#tests/support/shell.ts';

const many = (folder, length) =>
  Object.fromEntries(Array.from({ length }, (_, index) => [`${folder}/${index}`, `${index}`]));

test('any script of file operations is undone byte for byte, whatever the user did before it', async () => {
  const s = startShell();
  const path = fc
    .array(fc.constantFrom('a', 'b', 'dir', 'logs'), { minLength: 1, maxLength: 2 })
    .map((names) => names.join('/'));
  const steps = [
    'echo x >> A',
    'rm -rf A',
    'mv A B',
    'cp -a A B',
    'mkdir -p A',
    'ln -s nowhere A',
    'chmod 700 A',
    'rm -rf A; mkdir A; echo y > A/b',
  ];
  const step = fc
    .tuple(fc.constantFrom(...steps), path, path)
    .map(([line, one, other]) => line.replaceAll('A', one).replaceAll('B', other));
  let round = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 8 }), async (lines) => {
      for (const name of ['a', 'b', 'dir', 'logs', 'nowhere'])
        rmSync(s.path(name), { recursive: true, force: true });
      writeTree(s.workspace, {
        '.gitignore': 'logs',
        a: `${round++ % 10}`,
        'dir/a': 'a',
        'dir/dir/b': 'b',
        'logs/a': 'log',
        'steps.sh': `touch ran; ${lines.join('\n')}`,
      });
      const before = snapshot(s.workspace);
      await s.run('sh steps.sh');
      expect((await s.undoLast()).conflicts).toEqual([]);
      expect(snapshot(s.workspace)).toEqual(before);
    }),
    { seed: 17, numRuns: 80 },
  );
});

test.each(['prefer', 'off'])(
  'thousands of changes at once are all kept (sandbox %s)',
  async (shell_sandbox) => {
    const s = startShell({ files: many('src', 3000), tools: { shell_sandbox } });
    const before = snapshot(s.workspace);
    await s.run('sed -i s/1/one/ src/*');
    await s.undoLast();
    expect(snapshot(s.workspace)).toEqual(before);
  },
);

test('says what it does not cover, and never takes such files for new ones', async () => {
  const s = startShell({
    files: { '.gitignore': 'build\ndata', ...many('build', 1100), ...many('data', 1100) },
  });
  expect((await s.run('rm -rf build; : > .gitignore; touch data/0')).output).toContain(
    'Undo does not cover build.',
  );
  expect((await s.undoLast()).restored).toEqual(['.gitignore']);
  expect(existsSync(s.path('data/0'))).toBe(true);
});

test('an ignored folder that began small is not copied as it grows', async () => {
  const install =
    'for name in $(seq 30); do mkdir node_modules/$name; (cd node_modules/$name; touch $(seq 40)); done';
  const s = startShell({ files: { 'node_modules/tiny/a': 'a', list: 'old', 'install.sh': install } });
  expect((await s.run('sh install.sh; echo new > list; rm node_modules/tiny/a')).output).toContain(
    'Undo does not cover node_modules/',
  );
  expect((await s.undoLast()).restored.toSorted()).toEqual(['list', 'node_modules/tiny/a']);
});

test('leaves out what another chat wrote while it ran', async () => {
  const s = startShell({ files: { other: 'old' } });
  const call = s.run('touch begun; until test -e go; do sleep 0.02; done');
  await expect.poll(() => existsSync(s.path('begun'))).toBe(true);
  await s.call('write_file', { path: 'other', content: 'new' });
  writeFileSync(s.path('go'), '');
  await call;
  await s.undoLast();
  expect([existsSync(s.path('begun')), s.read('other')]).toEqual([false, 'new']);
});
