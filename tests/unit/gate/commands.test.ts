// From a command line to a decision. Nothing here is ever run.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decide } from '#main/gate/decide.ts';
import { grantsFor } from '#main/gate/grants.ts';
import { buildPolicy } from '#main/gate/policy.ts';
import { validate } from '#main/store/settings-text.ts';
import { linesOf, partsOf, surroundings } from '#tests/support/commands.ts';

const { workspace, sluiceHome: home } = surroundings;
const tool = { name: 'execute_command', level: 'ask' };
const context = {
  workspace,
  home,
  artifacts: `${home}/workspace/runs/a`,
  mode: 'build',
  callsThisTurn: 1,
  untrusted: false,
};
const full = { permissions: { execute_command: 'full' } };

async function judge(line, tools = {}, sandboxed = true) {
  const effects = (await partsOf(line)).map((part) => ({ kind: 'command', ...part, sandboxed }));
  const policy = buildPolicy({ values: validate({ tools }), problems: [] }, workspace);
  return { tool, effects, policy, context, inChat: true, ruling: decide(tool, effects, policy, context) };
}
const verdict = async (line, tools?, sandboxed?) => (await judge(line, tools, sandboxed)).ruling.verdict;
const grants = async (line, tools?, sandboxed?) => grantsFor(await judge(line, tools, sandboxed), () => true);
const rules = (action, ...patterns) => ({ rules: patterns.map((command) => ({ action, command })) });

describe('allow rules', () => {
  const programs = 'git ls cat grep rg rm find sed awk sort tar tail tee python node npx sudo ssh make';
  const broad = rules('allow', 'npm test *', ...programs.split(' ').map((program) => `${program} *`));

  test.each(linesOf`
    npm test
    "npm" 'test' -- --watch=false
    cd x && npm test 2>&1 | tail -n 5
    set -euo pipefail; npm test > /dev/null || { echo failed >&2; exit 1; }
    [ -f a ] && [[ -d b ]] && cat < a; true
    timeout 60 nice npm test
    bash -c 'git status && ls'
    git -C sub log -- $files
    git commit -m "$(cat <<'EOF'⏎A message⏎EOF⏎)"
    git push origin main
    for f in *.ts; do echo "$f"; grep -c a "$f"; done
    n=0; for i in {1..3}; do n=$((n + i)); ls; done
    ls | while IFS= read -r f; do cat "$f"; done
    find . -name '*.ts' -exec grep a {} + | xargs cat
    rm a.txt ./*.log; rm -- *.tmp
    sed -n '1,20p;/a/d' a; sed -E 's/(a|b)/c/g' a
    awk -F: '$2 > 1 { print $1 }' a
    python a.py -c b
  `)('cover %j', async (line) => {
    expect(await verdict(line, broad)).toBe('allow');
  });

  test.each(linesOf`
    npm tests
    npm test; curl a
    npm test⏎curl a
    ls $(curl a)
    ./git status
    /tmp/git status
    /tmp/timeout 5 ls
    sudo curl a
    npx curl a
    ssh host curl a
    find . -exec curl {} \;
    ls | xargs curl
    rm -rf a
    rm a --rec
    rm $a
    rm *
    ls | xargs rm
    sudo rm -r a
    find . -delete
    git push --force
    git push -uf origin a
    git push origin +main
    git reset --hard
    git clean -n
    git checkout -- .
    git -c core.pager=a log
    git config core.hooksPath a
    git $action
    git diff $option
    sed -ni p a
    sed 'e curl a' a
    sed -e p -e 's/a/b/w out' a
    awk 'BEGIN { system("a") }'
    awk '{ print > "out" }' a
    sort -o a b
    tar xf a --to-command=b
    rg --pre a b
    make CC=a
    ls | tee a
    python -c 'print(1)'
    python - <<< 'print(1)'
    ls | python
    node --require ./a.js b.js
    CI=1 npm test
    env CI=1 npm test
    CI=1 bash -c 'npm test'
    PATH=/tmp; git status
    export GIT_DIR=a; git status
    for PATH in /tmp; do git status; done
    read PATH; git status
    printf -v PATH a; git status
    printf %n PATH; git status
    unset PATH; git status
    ls $\{GIT_DIR:=a}
    (( PATH = 1 )); git status
    source a; git status
    ls > a
    ls 2>> a
    ls &> a
    ls > '>(a'
    { ls; } > a
    echo a > b; ls
    cat < /dev/tcp/example.test/80
    n=$(cat a); ls $((n))
    a1=$(cat a); ls $((a$((1))))
    n=1; while ls; do echo $((n)); n=$(cat a); done
    n=$(cat a); [[ $n -eq 1 ]]
    [ $(cat a) ]
    echo a
    cd a && true
  `)('do not cover %j', async (line) => {
    expect(await verdict(line, broad)).toBe('ask');
  });

  test.each([
    ['rm -rf *', 'rm -rf a b', 'rm -rf a --no-preserve-root'],
    ['git push * --force *', 'git push origin a --force', 'git push --force --mirror'],
    ['CI=1 npm test *', 'CI=1 npm test a', 'CI=2 npm test'],
    ['npm test * > log', 'npm test a >log', 'npm test > other'],
    ['npm test >log', 'npm test > log', 'npm test'],
    ['ls > *', 'ls > a', 'ls > a 2> b'],
    ['sudo apt update', 'sudo apt update', 'apt update'],
    ['npx eslint *', 'npx eslint src', 'npx prettier src'],
    ['timeout 5 rm *', 'timeout 5 rm a', 'timeout 5 rm -r a'],
    ['./run.sh *', './run.sh a', 'run.sh a'],
    ['~/bin/tool *', '$HOME/bin/tool a', 'tool a'],
    ['git commit -m "a b"', "git commit -m 'a b'", 'git commit -m a b'],
    ["ls '*'", 'ls "*"', 'ls a'],
    ["ls '$a' '>' b", "ls '$a' '>' b", 'ls $a > b'],
    ['cat a', 'cat a', 'echo b | xargs cat a'],
  ])('%j covers %j but not %j', async (pattern, covered, other) => {
    expect(await verdict(covered, rules('allow', pattern))).toBe('allow');
    expect(await verdict(other, rules('allow', pattern))).toBe('ask');
  });

  test('the ruling names the rule of the real command', async () => {
    expect((await judge('cd a && npm test', broad)).ruling.label).toBe('rule: npm test *');
  });

  test('nothing covers what is opaque, or lifts a block', async () => {
    const everything = { ...full, ...rules('allow', '*', '$a', 'reboot') };
    expect((await judge('$a', everything)).ruling).toMatchObject({
      verdict: 'ask',
      reason: expect.stringContaining('computed'),
    });
    expect(await verdict('ls; reboot', everything)).toBe('deny');
  });
});

describe.each(['deny', 'ask'])('%s rules', (action) => {
  const tools = { ...full, ...rules(action, 'git push *', 'rm -rf *', 'npm * --force', 'echo secret') };

  test.each(linesOf`
    git push
    ls | git push origin
    /usr/bin/GIT push
    A=1 sudo env git push > log
    git -C x -c a=b --no-pager push
    bash -c "git 'push'"
    a=push; git $a
    git $(cat a)
    git push; echo "open
    rm -fr a
    rm a -r -f
    npm --force install a
    ls; echo secret
  `)('match %j', async (line) => {
    expect(await verdict(line, tools)).toBe(action);
  });

  test.each([
    'git commit -m push',
    'git stash push',
    'git -C "$a" status',
    'echo git push',
    'rm -r a',
    'npm install',
  ])('leave %j alone', async (line) => {
    expect(await verdict(line, tools)).toBe('allow');
  });
});

test('an exact rule lifts an ask rule for its own command only', async () => {
  const tools = { rules: [...rules('ask', 'git *', 'echo *').rules, ...rules('allow', 'git status').rules] };
  expect(await verdict('git status', tools)).toBe('allow');
  expect(await verdict('git status; echo a', tools)).toBe('ask');
});

test.each([
  ['git push origin', 'allow'],
  ['cd sub && git push && echo done', 'allow'],
  ['git push && ls', 'ask'],
  ['git push $(ls)', 'ask'],
  ['git push > a', 'ask'],
  ['cd /tmp && git push', 'ask'],
  ['cd a; cd ..; git push', 'ask'],
  ['echo a', 'ask'],
])('outside the sandbox, with a rule for git push, %j gets %s', async (line, expected) => {
  const tools = {
    ...full,
    rules: [
      { action: 'allow', command: 'git push *', sandbox: false },
      { action: 'allow', command: 'ls *' },
    ],
  };
  expect(await verdict(line, tools, false)).toBe(expected);
});

test.each([
  ['cd a && git status | grep b > out; echo done', 'allow'],
  ['git status | curl a', 'deny'],
  ['git log $(curl a)', 'deny'],
  ['./git status', 'deny'],
  ['PATH=/tmp git status', 'deny'],
  ['PATH=/tmp; git status', 'deny'],
  ['timeout 5 git status', 'deny'],
  ['$a', 'deny'],
])('with git and grep on the allowlist, %j gets %s', async (line, expected) => {
  expect(await verdict(line, { ...full, shell_allowlist: ['git', 'grep'] })).toBe(expected);
});

describe('Always', () => {
  test.each([
    ['cd a && npm test -- b 2>&1 | tail -n 5', ['npm test *', 'tail *']],
    ['git status -s; git status', ['git status *']],
    ['make clean', ['make clean']],
    ['npm run build -- --watch', ['npm run build *']],
    ['npm install a', ['npm install a']],
    ['timeout 60 cargo test a', ['cargo test *']],
    ['python a.py b', ['python a.py *']],
    ['python -m pytest -k a', ['python -m pytest *']],
    ['python -c "print(1)"', ["python -c 'print(1)'"]],
    ['bash scripts/a.sh', ['bash scripts/a.sh *']],
    ['bash -c "ls a"', ['ls *']],
    ['npx tsc --noEmit', ['npx tsc *']],
    ['uv run python a.py', ['uv run python a.py *']],
    ['sudo ls a', ['sudo ls a']],
    ['rm -rf dist', ['rm -rf dist']],
    ['git push --force', ['git push --force']],
    ['CI=1 npm test a > log', ['CI=1 npm test * > log']],
    ['rm *', ['rm "*"']],
    ['echo a', ['echo *']],
  ])('for %j saves %j', async (line, patterns) => {
    expect((await grants(line))[0].rules.map(({ command }) => command)).toEqual(patterns);
  });

  test.each(['cat a | python', 'python', 'node -e "$code"', 'bash $script', 'sudo -s', '$a', 'ls | sh'])(
    'is not offered for %j',
    async (line) => {
      expect(await grants(line)).toEqual([]);
    },
  );

  test('offers this workspace, the chat and everywhere, for the parts not yet covered', async () => {
    const rule = { action: 'allow', tool: 'execute_command', command: 'npm test *' };
    const offered = await grants('git status && npm test', rules('allow', 'git *'));
    expect(
      offered.map(({ scope, label, rules: saved, full: level }) => [scope, label, saved, level]),
    ).toEqual([
      ['target', 'Always allow “npm test *” here', [{ ...rule, workspace }], undefined],
      ['chat', 'Always allow “npm test *” in this chat', [rule], undefined],
      ['everywhere', 'Always allow “npm test *” everywhere', [rule], undefined],
    ]);
  });

  test('says so when it lets a command out of the sandbox, and does so only then', async () => {
    expect((await grants('git push', {}, false))[0]).toMatchObject({
      label: 'Always allow “git push *” outside the sandbox here',
      rules: [{ sandbox: false }],
    });
    expect((await grants('git push', { shell_sandbox: 'off' }, false))[0].rules[0]).not.toHaveProperty(
      'sandbox',
    );
  });

  test('names the very command where an ask rule stands in the way', async () => {
    expect((await grants('git push a', rules('ask', 'git push *')))[0].rules).toMatchObject([
      { command: 'git push a' },
    ]);
  });

  test('is offered for generated lines, which then never ask again, while other code still does', async () => {
    const pick = (text) => fc.constantFrom(...text.split('·'));
    const command = fc
      .tuple(
        pick('···A=1 ·B="a b" ·C=$a '),
        pick('···timeout 5 ·sudo ·env D=1 ·xargs ·npx ·uv run '),
        pick(
          'ls·rm·git push·git -C a log·npm run a·make·./a·echo·cd·sed·python a.py·node -e 1·bash a.sh·export E=1·test',
        ),
        fc.array(
          pick(
            String.raw`a·-rf·--force·*·'*'·*.ts·"a b"·""·"it's"·'"'·\\·$a·"$a b"·'$a'·'>'·'>a'·~/a·'~'·{a,b}·$(pwd)·$((1+$(ls)))·é·$'a\nb'`,
          ),
          { maxLength: 3 },
        ),
        pick('··· > a· 2>&1· >> "a b"· < a· > $a· <<< a'),
      )
      .map(
        ([assignment, wrapper, program, args, redirect]) =>
          `${assignment}${wrapper}${[program, ...args].join(' ')}${redirect}`,
      );
    const line = fc.tuple(command, pick(' && · | ·; ·\n'), command).map((pieces) => pieces.join(''));
    const others = [
      'python -c a',
      'python b.py',
      'node b.js',
      'bash b.sh',
      'npx b',
      'sudo b',
      'uv run b',
      'xargs b',
      'b',
    ];
    await fc.assert(
      fc.asyncProperty(
        fc.oneof(command, line),
        fc.boolean(),
        fc.constantFrom(...others),
        async (text, sandboxed, other) => {
          const call = await judge(text, {}, sandboxed);
          fc.pre(call.ruling.verdict === 'ask' && !call.effects.some(({ opaque }) => opaque));
          const offered = grantsFor(call, () => true);
          expect(offered).toHaveLength(3);
          for (const { rules: saved } of offered)
            expect(await verdict(text, { rules: saved }, sandboxed)).toBe('allow');
          expect(await verdict(other, { rules: offered[0].rules })).toBe('ask');
        },
      ),
      { seed: 5, numRuns: 600 },
    );
  });
});
