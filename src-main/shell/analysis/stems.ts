// How much of a command "Always" has to keep before it may end in `*`.
import { isInterpreter } from './interpreters.ts';
import { isLive, setOf, tableOf, type Invocation } from './invocation.ts';
import { leadingOptions } from './options.ts';

/** Programs that do one kind of thing whatever their arguments, apart from those in risks.ts. */
const SINGLE_PURPOSE = setOf(`
  ls cat head tail wc grep egrep fgrep rg find fd tree stat file du df diff cmp comm sort uniq cut tr paste nl tac
  column jq sed awk basename dirname realpath readlink which whoami uname date seq ps pgrep lsof md5sum sha256sum
  shasum mkdir touch mktemp cd pwd echo printf true false sleep type
  tsc eslint oxlint oxfmt prettier biome vitest jest mocha pytest mypy pyright ruff black flake8 rspec rubocop
  gofmt rustfmt shellcheck phpunit ctest`);

/** For each program, its subcommands that may go on with anything. A `+` keeps the next word too. */
const SUBCOMMANDS = tableOf({
  git: setOf(`status diff log show add commit branch tag checkout switch fetch pull push merge rebase cherry-pick
    stash blame grep ls-files ls-tree rev-parse rev-list describe shortlog merge-base cat-file mv remote+ worktree+`),
  'npm pnpm yarn bun': setOf(
    'test t start build lint ci ls list outdated view info audit why run+ run-script+',
  ),
  cargo: setOf('build check test clippy fmt doc bench run tree metadata'),
  go: setOf('build test vet fmt list doc version run+ mod+'),
  'dotnet swift': setOf('build test restore format'),
  deno: setOf('test check lint fmt task+'),
  'pip pip3': setOf('list show freeze check'),
  'docker podman': setOf('ps images logs inspect build'),
  kubectl: setOf('get describe logs'),
  gh: setOf('pr+ issue+ run+ repo+'),
  playwright: setOf('test'),
  'vite next': setOf('build dev preview'),
});

const TOOL_MODULES = setOf('pytest unittest mypy ruff black flake8 json.tool py_compile compileall');

/** How many words to keep, or undefined to keep them all and add no `*`. */
export function stemOf({ name, args, launch }: Invocation): number | undefined {
  const isPlain = (index: number): boolean =>
    args[index] !== undefined && !isLive(args[index]) && !args[index].text.startsWith('-');
  if (launch?.file) return launch.file === args[1] && isPlain(1) ? 2 : undefined;
  if (isInterpreter(name) && args[1]?.text === '-m')
    return TOOL_MODULES.has(args[2]?.text ?? '') ? 3 : undefined;
  if (SINGLE_PURPOSE.has(name)) return 1;
  const at = name === 'git' ? args.length - leadingOptions(args.slice(1), '-C=').rest.length : 1;
  const [subcommands, subcommand = ''] = [SUBCOMMANDS.get(name), args[at]?.text];
  if (subcommands?.has(subcommand) && !subcommand.endsWith('+')) return at + 1;
  return subcommands?.has(`${subcommand}+`) && isPlain(at + 1) ? at + 2 : undefined;
}
