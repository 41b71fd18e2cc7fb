import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { buildPolicy } from '#main/gate/policy.ts';
import { suggestRules } from '#main/gate/suggestions.ts';
import { settingsSchema } from '#main/store/settings-schema.ts';

const workspace = resolve('/users/me/app');
const home = resolve('/users/me/.sluice');
const tools = ['edit_file', 'read_file', 'move_path'].map((name) => ({ name, level: 'ask' }));

const effect = (kind, name) => ({ kind, target: resolve(workspace, name) });
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const allowed = (tool, ...effects) => ({ tool, allowed: true, effects });
const declined = (kind, name) => ({ tool: 'other', allowed: false, effects: [effect(kind, name)] });
const edits = (length, folder) =>
  times(length, (index) => allowed('edit_file', effect('write', `${folder}/${index}.ts`)));

function suggest(answered, { settings = {}, dismissed = [], hardLinked = false } = {}) {
  return suggestRules(answered, {
    policy: buildPolicy({ values: settingsSchema.parse({ tools: settings }) }, workspace),
    context: { workspace, home, artifacts: home, mode: 'build', callsThisTurn: 1, untrusted: false },
    tools,
    dismissed,
    describe: () => ({ type: 'file', hardLinked, size: 0 }),
  });
}
const folders = (...input) => suggest(...input).map(({ count, folder }) => `${count} ${folder}`);

test('suggests a rule for the workspace, in which the folder’s name is no pattern', () => {
  expect(suggest(edits(5, 'app/[id]'))).toEqual([
    {
      tool: 'edit_file',
      folder: 'app/[id]',
      count: 5,
      rule: { action: 'allow', tool: 'edit_file', path: 'app/\\[id\\]/**', workspace },
    },
  ]);
});

test.each([
  [{ 'src/a': 4 }, []],
  [{ 'src/a': 11, 'src/b': 1 }, ['11 src/a']],
  [{ 'src/a': 5, 'src/b': 6 }, ['6 src/b', '5 src/a']],
  [{ 'src/a': 5, 'src/b': 4, src: 3 }, ['12 src']],
  [{ '.': 9, src: 4, docs: 4 }, []],
])('takes the narrowest folder that is worth a rule: %o', (counts, expected) => {
  expect(folders(Object.entries(counts).flatMap(([folder, count]) => edits(count, folder)))).toEqual(
    expected,
  );
});

test.each([
  ['protected files', edits(9, '.husky')],
  ['paths outside', edits(9, '../other/src')],
  ['secrets', times(9, () => allowed('read_file', effect('read', 'config/.env')))],
  ['edits of secrets', times(9, () => allowed('edit_file', effect('write', 'config/.env')))],
  ['deletes', times(9, () => allowed('move_path', effect('delete', 'src/a'), effect('write', 'src/b')))],
  [
    'calls that also reach elsewhere',
    times(9, () => allowed('edit_file', effect('read', 'docs/a'), effect('write', 'src/b'))),
  ],
  [
    'calls that do more than touch paths',
    times(9, () => allowed('edit_file', effect('write', 'src/a'), effect('git', '.'))),
  ],
])('suggests nothing for %s', (_, answered) => {
  expect(folders(answered)).toEqual([]);
});

test('stays out of a folder where the user declined a call of the kind', () => {
  const answered = [...edits(5, 'src/a'), ...edits(5, 'src')];
  expect(folders([...answered, declined('read', 'src/b/x.ts')])).toEqual(['10 src']);
  expect(folders([...answered, declined('write', 'src/b/x.ts')])).toEqual(['5 src/a']);
  expect(folders([...answered, declined('delete', 'src/a/x.ts')])).toEqual([]);
});

test.each([
  ['the tool is on Full', { settings: { permissions: { edit_file: 'full' } } }],
  ['the tool is Off', { settings: { permissions: { edit_file: 'off' } } }],
  ['a rule allows it already', { settings: { rules: [{ action: 'allow', path: 'src/**' }] } }],
  ['an ask rule would outrank it', { settings: { rules: [{ action: 'ask', path: '*.ts' }] } }],
  ['hard links would ask all the same', { hardLinked: true }],
  ['it was dismissed', { dismissed: [{ tool: 'edit_file', folder: 'src/a' }] }],
  ['a wider one was dismissed', { dismissed: [{ tool: 'edit_file', folder: 'src' }] }],
])('suggests nothing when %s', (_, circumstances) => {
  expect(folders(edits(9, 'src/a'), circumstances)).toEqual([]);
});
