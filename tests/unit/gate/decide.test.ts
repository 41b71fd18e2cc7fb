// Decisions on effects alone: nothing here is ever run.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decide } from '#main/gate/decide.ts';
import { grantsFor } from '#main/gate/grants.ts';
import { buildPolicy } from '#main/gate/policy.ts';
import { validate } from '#main/store/settings-text.ts';

const workspace = '/users/me/app';
const home = '/users/me/.sluice';
const tool = { name: 'tool', level: 'full' };
const onAsk = { permissions: { tool: 'ask' } };

const on =
  (kind) =>
  (name, more = {}) => {
    const path = name.startsWith('/') ? name : `${workspace}/${name}`;
    return { kind, path, named: path, shown: name, type: 'file', hardLinked: false, ...more };
  };
const [read, write, remove, list] = ['read', 'write', 'delete', 'list'].map(on);
function command(line, more = {}) {
  const words = line.split(' ');
  const terms = words.map((text) => ({ text }));
  const part = {
    text: line,
    words,
    spellings: [terms],
    expected: words,
    programs: [words[0]],
    proposals: [terms],
  };
  return { kind: 'command', ...part, sandboxed: true, ...more };
}
const host = (name, more = {}) => ({ kind: 'host', host: name, local: false, invented: false, ...more });

function judge(effects, tools = {}, more = {}) {
  const context = {
    workspace,
    home,
    artifacts: `${home}/workspace/runs/chat`,
    mode: 'build',
    callsThisTurn: 1,
    untrusted: false,
    ...more,
  };
  const policy = buildPolicy({ values: validate({ tools }), problems: [] }, context.workspace);
  return { tool, effects, policy, context, inChat: true, ruling: decide(tool, effects, policy, context) };
}
const verdict = (effect, tools?, context?) => judge([effect].flat(), tools, context).ruling.verdict;
const rules = (...list) => ({ rules: list });
const allow = (rule) => ({ action: 'allow', ...rule });
const deny = (rule) => ({ action: 'deny', ...rule });

describe('denies, whatever else is set', () => {
  const generous = { trust_mode: 'trust_all', ...rules(allow({ tool: '*' })) };
  test.each([
    ['a tool that is Off', read('a'), { permissions: { tool: 'off' } }],
    ['a tool that the guard denies', read('a'), { guard: { denied_tools: ['to*'] } }],
    ['a tool that the guard does not list', read('a'), { guard: { allowed_tools: ['other'] } }],
    ['a call past the turn’s limit', read('a'), { guard: { max_tool_calls_per_turn: 0 } }],
    ['Sluice’s home', read(`${home}/settings.json`), {}],
    ['Sluice’s home in other letters', write('/users/me/.SLUICE/ſettings.json'), {}],
    ['deleting a folder that holds the home', remove('/users', { type: 'folder' }), {}],
    ['deleting the workspace', remove(workspace, { type: 'folder' }), {}],
    ['a device', read('/dev/zero', { type: 'special' }), {}],
    ['an outside path when pinned', read('/etc/hosts'), { restrict_to_workspace: true }],
    ['a blocked command', command('mkfs disk', { blocked: 'It makes a file system.' }), {}],
    ['a program off the allowlist', command('curl x'), { shell_allowlist: ['npm'] }],
    ['leaving a required sandbox', command('ls', { sandboxed: false }), { shell_sandbox: 'require' }],
    ['a host off the list', host('evil.test'), { allow_hosts: ['*.example.test'] }],
    ['a deny rule over an exact allow', read('a'), rules(allow({ path: 'a' }), deny({ path: 'a' }))],
  ])('%s', (_, effect, tools) => {
    expect(verdict(effect, { ...generous, ...tools })).toBe('deny');
  });

  test('a later effect, though an earlier one only asks', () => {
    expect(verdict([read('.env'), read('/etc/passwd')])).toBe('deny');
  });

  test('the home, except a workspace inside it', () => {
    const scratch = { workspace: `${home}/workspace` };
    expect(verdict(write(`${home}/workspace/a`), {}, scratch)).toBe('allow');
    expect(verdict(read(`${home}/sluice.db`), generous, scratch)).toBe('deny');
    expect(verdict(read(`${home}/sluice.db`), {}, { workspace: home })).toBe('deny');
    expect(verdict(read(`${home}/sluice.db`), {}, { workspace: '/users/me' })).toBe('deny');
  });

  test('changes in Plan mode, except plan documents', () => {
    const inPlan = (effect) => verdict(effect, generous, { mode: 'plan' });
    const changes = ['src/a.ts', 'docs/plans/run.sh', 'docs/plans-old/a.md', 'docs/a.md', '/tmp/a.md'];
    expect(changes.map((name) => inPlan(write(name)))).toEqual(changes.map(() => 'deny'));
    expect(inPlan(command('ls', { sandboxed: false }))).toBe('deny');
    expect(
      [write('docs/plans/next/a.md'), read('src/a.ts'), { kind: 'outside', tool: 'mcp__a__b' }].map(inPlan),
    ).toEqual(['allow', 'allow', 'allow']);
  });
});

describe('asks even on Full', () => {
  test.each([
    ...[
      '.git/hooks/pre-commit',
      'sub/.git',
      '.GIT/config',
      '.g\u200cit/config',
      '.mcp.json',
      '.husky/x',
      '.vscode/tasks.json',
      '.envrc',
      '.zshrc',
    ].map((name) => [write(name), { path: name }]),
    ...['.env', 'api/.env.local', '.ENV', 'prod.env', 'keys/id_ed25519', 'tls/server.key'].map((name) => [
      read(name),
      { path: name },
    ]),
    [read('notes', { named: `${workspace}/.env` }), { path: 'notes' }],
    [write('a', { hardLinked: true }), { path: 'a' }],
    [host('db.test', { local: true }), { host: 'db.test' }],
    [host('new.test', { invented: true }), { host: 'new.test' }],
    [command('git push', { sandboxed: false }), { command: 'git push *', sandbox: false }],
  ])('%j, until a rule names it', (effect, lifting) => {
    const broad = [{ tool: '*' }, { path: '**' }, { host: '*.test' }, { command: '*' }].map(allow);
    expect(verdict(effect, rules(...broad), { untrusted: true })).toBe('ask');
    expect(verdict(effect, rules(allow(lifting)), { untrusted: true })).toBe('allow');
  });

  test.each([
    ...['.env.example', 'id_rsa.pub', 'src/env.ts', '.environment/a', '.git/HEAD'].map((name) => read(name)),
    ...['.gitignore', '.github/ci.yml', 'a.git/b', '.env', 'src/profile.ts'].map((name) => write(name)),
    list('.env'),
    read('.env', { type: 'folder' }),
    host('new.test', { invented: true }),
  ])('but not %j', (effect) => {
    expect(verdict(effect)).toBe('allow');
  });

  test('for what nothing lifts', () => {
    const everything = rules(allow({ tool: 'tool' }), allow({ command: '$x' }));
    expect(verdict({ kind: 'setting', key: 'tools.trust_mode', widens: true }, everything)).toBe('ask');
    expect(verdict(command('$x', { opaque: 'the name of the program is computed' }), everything)).toBe('ask');
  });

  test('for an untrusted folder under prompt', () => {
    const tools = { trust_mode: 'prompt', trusted_dirs: ['/data/lib'] };
    expect(['/data/lib/a/b', '/data/library/a', '/data/a'].map((path) => verdict(read(path), tools))).toEqual(
      ['allow', 'ask', 'ask'],
    );
    expect(verdict(read('/data/lib/a'), { trusted_dirs: ['/data/lib'] })).toBe('deny');
  });

  test('for an ask rule, also on a call with no effects', () => {
    expect(verdict([], rules({ action: 'ask', tool: 'tool' }))).toBe('ask');
    expect(verdict(read('src/a'), rules({ action: 'ask', path: 'src' }, allow({ path: 'src/**' })))).toBe(
      'ask',
    );
  });
});

describe('rules', () => {
  test.each([
    [{ path: 'src/**' }, read('src/.a/b.ts'), true],
    [{ path: 'src/' }, read('src/b.ts'), true],
    [{ path: 'src/**' }, read('src2/b.ts'), false],
    [{ path: 'src/**' }, read('SRC/b.ts'), false],
    [{ path: '*.md' }, read('a.md'), true],
    [{ path: '*.md' }, read('docs/a.md'), false],
    [{ path: 'src/*.{ts,js}' }, read('src/a.js'), true],
    [{ path: 'app/(auth)/**' }, read('app/(auth)/page.tsx'), true],
    [{ path: 'app/\\[id\\]/a' }, read('app/i/a'), false],
    [{ path: 'src/**' }, read('lib/b', { named: `${workspace}/src/link` }), false],
    [{ path: '**', workspace: '/users/me/other' }, read('a'), false],
    [{ path: '**', tool: 'other' }, read('a'), false],
    [{ command: 'npm test *' }, command('npm test'), true],
    [{ command: 'npm test *' }, command('npm test -- a b'), true],
    [{ command: 'npm test *' }, command('npm tests'), false],
    [{ command: 'git * --dry-run' }, command('git push a --dry-run'), true],
    [{ command: 'npm test' }, command('npm test x'), false],
    [{ host: '*.example.test' }, host('API.example.test.'), true],
    [{ host: '*.example.test' }, host('badexample.test'), false],
  ])('allow %j for %j: %s', (rule, effect, covered) => {
    expect(verdict(effect, { ...onAsk, ...rules(allow(rule)) })).toBe(covered ? 'allow' : 'ask');
  });

  test.each([
    [{ path: 'secrets' }, read('deep/Secrets/a/b')],
    [{ path: './secrets/' }, read('secrets/a')],
    [{ path: 'secrets/**' }, list('secrets', { type: 'folder' })],
    [{ path: '*.sql' }, read('/elsewhere/dump.SQL')],
    [{ path: 'caf\u00e9/*' }, read('cafe\u0301/a')],
    [{ path: 'src/**' }, read('lib/b', { named: `${workspace}/src/link` })],
    [{ path: 'app/private/**', workspace: '/users/me' }, read('private/a')],
  ])('deny %j for %j', (rule, effect) => {
    const tools = { trust_mode: 'trust_all', ...rules(deny(rule)) };
    expect(verdict(effect, tools)).toBe('deny');
    expect(verdict(read('README.md'), tools)).toBe('allow');
  });

  test('must cover every effect, and the ruling names one', () => {
    const tools = { ...onAsk, ...rules(allow({ path: 'src/**' })) };
    expect(verdict([read('src/a'), write('lib/a')], tools)).toBe('ask');
    expect(judge([read('src/a')], tools).ruling).toMatchObject({ by: 'rule', rule: { path: 'src/**' } });
    expect(verdict([], tools)).toBe('ask');
  });
});

describe('on generated calls and rules', () => {
  const name = fc.constantFrom(
    'a',
    'src',
    '.git',
    '.env',
    '[id]',
    '(x)',
    '{a,b}',
    '*',
    '!a',
    '~',
    'a b',
    'a\\b',
    'É',
  );
  const relative = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
  const path = fc.oneof(
    relative,
    relative.map((rest) => `/data/${rest}`),
  );
  const effect = fc.oneof(
    {
      weight: 4,
      arbitrary: fc
        .tuple(fc.constantFrom(read, write, list), path, fc.boolean())
        .map(([make, at, hardLinked]) => make(at, { hardLinked })),
    },
    {
      weight: 1,
      arbitrary: fc
        .tuple(fc.constantFrom('npm test', 'ls *'), fc.boolean())
        .map(([line, sandboxed]) => command(line, { sandboxed })),
    },
    { weight: 1, arbitrary: fc.boolean().map((local) => host('a.test', { local })) },
  );
  const target = fc.oneof(
    path.map((at) => ({ path: at })),
    path.map((at) => ({ path: `${at}/**` })),
    fc.constantFrom({ tool: 'tool' }, { command: 'npm *' }, { host: 'a.test' }),
  );
  const rule = fc
    .tuple(fc.constantFrom('allow', 'ask', 'deny'), target)
    .map(([action, rest]) => ({ action, ...rest }));
  const tools = fc.record({
    rules: fc.array(rule, { maxLength: 4 }),
    trust_mode: fc.constantFrom('workspace_only', 'prompt', 'trust_all'),
    permissions: fc.record({ tool: fc.constantFrom('ask', 'full') }),
  });
  const effects = fc.array(effect, { minLength: 1, maxLength: 3 });
  const strictness = (...args) => ['allow', 'ask', 'deny'].indexOf(verdict(...args));
  const holds = (property) => fc.assert(property, { seed: 7, numRuns: 1500 });

  test('a call is as strict as its strictest effect, in any order of rules', async () => {
    await holds(
      fc.property(effects, tools, (all, policy) => {
        const reversed = { ...policy, rules: policy.rules.toReversed() };
        expect(strictness(all, reversed)).toBe(Math.max(...all.map((one) => strictness(one, policy))));
      }),
    );
  });

  test('an ask or deny rule never loosens, and an allow rule never lifts a refusal', async () => {
    await holds(
      fc.property(effects, tools, rule, (all, policy, added) => {
        const [before, after] = [
          strictness(all, policy),
          strictness(all, { ...policy, rules: [...policy.rules, added] }),
        ];
        expect(
          added.action === 'allow' ? after <= before && (after === 2) === (before === 2) : after >= before,
        ).toBe(true);
      }),
    );
  });

  test('every grant on offer allows the call, and a rule for a path allows no other', async () => {
    await holds(
      fc.property(effects, tools, path, (all, policy, elsewhere) => {
        const call = judge(all, policy);
        if (call.ruling.verdict !== 'ask') return;
        const grants = grantsFor(call, () => true);
        if (all.every(({ kind }) => kind !== 'command')) expect(grants).not.toEqual([]);
        else expect(grants.filter(({ full }) => full)).toEqual([]);
        for (const grant of grants) {
          const granted = {
            ...policy,
            rules: [...policy.rules, ...(grant.rules ?? [])],
            trusted_dirs: grant.folders ?? [],
          };
          expect(verdict(all, grant.full ? { ...granted, permissions: {} } : granted)).toBe('allow');
          const other = read(elsewhere);
          if (grant.scope !== 'target' || grant.folders || all.some(({ path: at }) => at === other.path))
            continue;
          expect(verdict(other, granted)).toBe(verdict(other, policy));
        }
      }),
    );
  });
});
