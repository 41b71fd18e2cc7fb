import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { linesOf, partsOf } from '#tests/support/commands.ts';

const wordsOf = async (line) => (await partsOf(line)).map(({ words }) => words);
const doubtsOf = async (line) => (await partsOf(line)).flatMap(({ opaque }) => opaque ?? []);

test('lists the parts in the order in which they start, as written', async () => {
  const parts = await partsOf('cd "my app" && CI=1 npm test $(cat args) 2>&1 | timeout 5 tail -n "3" > log');
  expect(parts.map(({ text }) => text)).toEqual([
    'cd "my app"',
    'cat args',
    'CI=1 npm test $(cat args) 2>&1',
    'timeout 5 tail -n "3" > log',
    'tail -n "3"',
  ]);
});

test.each(['', '  ', '# a note', '2>&1', '((1))'])('gives %j one part', async (line) => {
  expect(await partsOf(line)).toHaveLength(1);
});

test.each([
  [String.raw`\rm "a"b 'c d' e\ f ""`, ['rm', 'ab', 'c d', 'e f', '']],
  [String.raw`$'\x72\155' $'a\tb\'' $'c\0d' $"e"`, ['rm', "a\tb'", 'c', 'e']],
  [String.raw`echo "a\b \$c \"" a#b`, ['echo', 'a\\b $c "', 'a#b']],
  ['rm -r a{b,"c d"}e {1..3} {} "{a,b}"', ['rm', '-r', 'abe', 'ac de', '1', '2', '3', '{}', '{a,b}']],
  ['git show HEAD@{1} \\\n  --stat', ['git', 'show', 'HEAD@{1}', '--stat']],
  ['>out rm 2>/dev/null -r a', ['rm', '-r', 'a']],
  ['cat <<EOF -n\nbody\nEOF', ['cat', '-n']],
  ['head -1>out', ['head', '-1']],
  ['ls "$a"/$b/c', ['ls', '$a/$b/c']],
])('resolves the words of %j', async (line, words) => {
  expect(await wordsOf(line)).toEqual([words]);
});

test.each(linesOf`
  a; mark
  a & mark
  a || mark |& b
  a⏎mark
  a⏎\mark
  a # note \⏎mark
  a | b | c⏎mark > f⏎d
  a | b | c⏎mark && d
  (a; { mark; })
  ! mark
  if a; then b; elif mark; then c; else d; fi
  while a; do mark; done < f
  until mark; do a; done
  for f in $(mark); do a; done
  for ((i = 0; i < $(mark); i++)); do a; done
  case $(mark) in a) b;; esac
  case a in b|$(mark)) c;; esac
  case a in (b) c;& *) mark;; esac
  f() { mark; }; f
  function f { mark; }
  echo "a $(mark)"
  echo $(a # )⏎mark)
  echo ´a´ ´mark´
  echo ´a \´mark\´´
  diff <(a) <(mark)
  a > >(mark)
  a > "$(mark)"
  { a; } > $(mark)
  x=$(mark)
  x=(a $(mark))
  X=$(mark) a
  export X="$(mark)"
  echo $((1 + $(mark)))
  (( $(mark) ))
  [[ -f a && $(mark) == b ]]
  [ -n "$(mark)" ]
  echo $\{a:-$(mark)}
  echo $\{a:-´mark´}
  echo $\{a#$(mark)}
  echo $\{a[$(mark)]}
  echo $\{a:$(mark)}
  cat <<< $(mark)
  cat <<EOF⏎  $(mark "a b")⏎EOF
  cat <<EOF⏎'´mark´'⏎EOF
  cat <<EOF | mark⏎a⏎EOF
  cat <<EOF && mark⏎a⏎EOF
  cat <<EOF; mark⏎a⏎EOF
  cat <<'PY' 2>&1 | mark⏎PYTHON⏎PY
  cat <<A <<B⏎a⏎A⏎$(mark)⏎B
  a | b | c⏎[[ -f d ]] && mark
  cat <<-'EOF'⏎	a⏎	EOF⏎mark
  env -i A=1 mark
  sudo -u me -- nice -n 5 nohup mark
  doas timeout -s KILL 5 stdbuf -oL setsid -f mark
  time -p mark
  time (mark)
  command exec -a name mark
  builtin eval 'a; mark'
  trap 'mark' EXIT
  alias a='mark'
  watch -n 1 'a | mark'
  busybox sh -c mark
  bash -euo pipefail -c 'a && mark'
  /bin/zsh -lc "mark"
  su me -c mark
  flock lock mark
  flock lock -c 'mark'
  bash <<'EOF'⏎mark⏎EOF
  sh <<< mark
  { bash; } <<< mark
  xargs -0 -n1 mark
  xargs -I {} mark {}
  find . -exec a {} \; -execdir mark {} +
  find . -ok sh -c 'mark "$1"' _ {} \;
  fd -e ts -x mark
  parallel -j 4 mark {} ::: a b
  npx -y mark
  uv run --with a mark
`)('finds the command in %j', async (line) => {
  expect(await doubtsOf(line)).toEqual([]);
  expect((await wordsOf(line)).map(([program]) => program)).toContain('mark');
});

test.each(linesOf`
  echo '$(mark)' "\$(mark)" mark
  a # ; mark
  cat <<'EOF'⏎$(mark)⏎mark⏎EOF
  cat <<EOF⏎\$(mark)⏎mark⏎EOF
  command -v mark
  case a in mark) b;; esac
`)('takes no text for a command in %j', async (line) => {
  expect(await doubtsOf(line)).toEqual([]);
  expect((await wordsOf(line)).map(([program]) => program)).not.toContain('mark');
});

test.each(linesOf`
  git commit -m "$(cat <<'EOF'⏎Don't stop (yet)⏎⏎1) ´a´ and "b" cost $5⏎EOF⏎)" && git status
  for f in *.ts; do wc -l "$f"; done
  for f in a b⏎do⏎  cat $f | sort | uniq⏎done > out
  cat a | sort | uniq⏎if [ -f b ]; then c && d; fi
  cd x && npm test 2>&1 | tail
  source .venv/bin/activate && python -m pytest
  $HOME/.cargo/bin/cargo build
  ~/bin/tool; "$VENV/bin/python" a.py; $JAVA_HOME/bin/java -version; "$(pwd)/run.sh"
  i=0; while [ $i -lt 5 ]; do i=$((i + 1)); done
  while IFS= read -r -d $'\0' f; do echo "$\{f%.*} $\{f##*/} $\{#f} $\{f//[^a-z]/_}"; done
  [[ $a =~ ^(a|b)+$ ]] && echo "$\{PIPESTATUS[0]}"
  cat > a.py <<'EOF'⏎print(f"{a} $b ´c´")⏎EOF⏎python3 a.py
  cat <<EOF > a.txt⏎Made on $(date) by $USER: 5$ (or so)⏎EOF
  python3 - <<'PY'⏎import os⏎PY
  cat data.json | python3 -c 'import json, sys; print(json.load(sys.stdin))'
  npm run dev > /tmp/dev.log 2>&1 &⏎sleep 2; curl -s localhost:3000
  export PATH="$HOME/bin:$PATH"; mkdir -p src/{a,b}/{c,d}
  bash "$script"; bash scripts/build.sh --fast; bash --version
  T=5; timeout $T npm test
  git ls-files -z | xargs -0 grep -n TODO
  grep -E 'a|b$' f | awk '{ print $1 }' | sed 's/a/b/'
`)('understands the ordinary %j', async (line) => {
  expect(await doubtsOf(line)).toEqual([]);
});

test.each(linesOf`
  $program a
  "$(which rm)" a
  /bin/r? a
  d='rm -r '; $d/x
  eval "$code"
  bash -c "cd $folder"
  bash <<EOF⏎$code⏎EOF
  cat script | bash
  source <(a)
  find . -exec sh -c 'cat {}' \;
  find . -exec {} \;
  a | xargs env
  timeout $(a) b
  timeout $unset 5 b
  env --unheard-of a b
  env -S 'a b'
  fish -c a
  sh -c 'a &>/dev/null b'
  echo "open
  if a; then b
  a )
  r\⏎m a
  echo "$\⏎(a)"
  echo "$\{a:-'$(b)'}"
  echo $\{a@P}
  echo $\{a:-<(b)}
  {rm,-r} a
  x='a[$(b)]'; echo $((x))
  test -v 'a[$(b)]'
  [[ 'a[$(b)]' -eq 1 ]]
  printf -v 'a[$(b)]' c
  declare -a a='($(b))'
  echo >&'$(a)'
  [ a || b ]
  coproc a
  a {PATH}>f
  cat <<EOF⏎a
`)('does not claim to understand %j', async (line) => {
  expect(await doubtsOf(line)).not.toEqual([]);
});

describe('limits', () => {
  test('a long here-document is analysed', async () => {
    const line = `cat > a <<'EOF'\n${'some $(text) here\n'.repeat(4000)}EOF\nmark`;
    expect(await wordsOf(line)).toEqual([['cat'], ['mark']]);
  });

  test('a line past the limit is refused', async () => {
    expect(await partsOf(`echo ${'a'.repeat(100_000)}`)).toMatchObject([
      { blocked: expect.stringContaining('100,000') },
    ]);
  });

  test.each([
    ['substitutions', `${'a $('.repeat(2000)}${')'.repeat(2000)}`],
    ['expansions', `a ${'${a:-'.repeat(2000)}${'}'.repeat(2000)}`],
    ['subshells', `${'( '.repeat(2000)}a${' )'.repeat(2000)}`],
    ['wrappers', `${'env '.repeat(2000)}a`],
    ['evals', `${'eval '.repeat(100)}a`],
    ['commands', 'a && '.repeat(5000) + 'a'],
    ['braces', '{a,b}'.repeat(50)],
    ['carriage returns', 'a\rb'],
  ])('too many %s are opaque', async (_, line) => {
    expect(await doubtsOf(line)).not.toEqual([]);
  });
});

describe('on generated lines', () => {
  const holds = (property) => fc.assert(property, { seed: 11, numRuns: 1000 });
  const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const shells = [
    'bash -c',
    'eval',
    'sudo -u me bash -c',
    'env A=1 timeout 5 bash -c',
    'xargs bash -c',
    'bash <<<',
    'watch',
  ];
  const nestings = [
    ...shells.map((shell) => (inner) => `${shell} ${quote(inner)}`),
    (inner) => `find . -exec bash -c ${quote(inner)} \\;`,
    (inner) => `a "$( ${inner}\n)"`,
    (inner) => `a \`${inner.replace(/[\\`$]/g, '\\$&')}\``,
    (inner) => `a <( ${inner}\n)`,
    (inner) => `x=\${y:-$( ${inner}\n)}`,
    (inner) => `a $((1 + $( ${inner}\n)))`,
    (inner) => `a > "$( ${inner}\n)"`,
    (inner, depth) => `cat <<END${depth}\n  $( ${inner}\n)\nEND${depth}`,
    (inner, depth) => `bash <<'END${depth}'\n${inner}\nEND${depth}`,
    (inner) => `a | b | c\n${inner}`,
    (inner) => `a && ${inner}`,
    (inner) => `( ${inner}\n) | a`,
    (inner) => `if a; then\n${inner}\nfi`,
    (inner) => `for x in a b; do ${inner}\ndone 2>&1`,
    (inner) => `case a in b) ${inner}\n;; esac`,
    (inner) => `f() {\n${inner}\n}`,
  ];
  const nested = (core) =>
    fc
      .array(fc.constantFrom(...nestings), { maxLength: 4 })
      .map((chosen) => chosen.reduce((inner, nest, depth) => nest(inner, depth), core));

  test('a nested command is found, or the line is opaque, which is the exception', async () => {
    let opaque = 0;
    await holds(
      fc.asyncProperty(nested('mark it'), async (line) => {
        if ((await doubtsOf(line)).length > 0) opaque++;
        else expect(await wordsOf(line)).toContainEqual(['mark', 'it']);
      }),
    );
    expect(opaque).toBeLessThan(100);
  });

  test('any text survives each kind of quoting', async () => {
    const text = fc.string({
      unit: fc.constantFrom(...'ab $`"\'\\(){},*;|&#~<>!=é😀\t'.split(/(?:)/u)),
      minLength: 1,
    });
    const quotings = [
      quote,
      (word) => `"${word.replace(/[$`"\\]/g, '\\$&')}"`,
      (word) => word.replace(/./gu, '\\$&'),
    ];
    await holds(
      fc.asyncProperty(text, fc.constantFrom(...quotings), async (word, quoting) => {
        const line = `a ${quoting(word)} b`;
        expect((await wordsOf(line)).filter((words) => words.length > 0)).toEqual([['a', word, 'b']]);
      }),
    );
  });

  test('any jumble of syntax gets parts', async () => {
    const tokens = [
      ...'\'"`\\$(){}[]<>|&;#=*~\n  '.split(''),
      ...'$( ${ $(( << <<E E a eval if then fi do done case in esac [[ ]] bash -c xargs'.split(' '),
    ];
    await holds(
      fc.asyncProperty(fc.string({ unit: fc.constantFrom(...tokens), size: 'medium' }), async (line) => {
        expect((await partsOf(line)).length).toBeGreaterThan(0);
      }),
    );
  });
});
