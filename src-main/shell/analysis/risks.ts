// The arguments that make a program destroy things or run other code. An allow rule has to spell them out.
import { isLive, likely, tableOf, type Arg, type Invocation } from './invocation.ts';
import { givesOption, leadingOptions } from './options.ts';

/** Options, and words that are subcommands. `git:push` speaks of that subcommand. */
const RISKS = tableOf<string>({
  rm: '-r -R -f --recursive --force --no-preserve-root',
  'chmod chown chgrp': '-R --recursive',
  'mv ln': '-f --force',
  cp: '--remove-destination',
  find: '-delete -fprint -fprint0 -fprintf -fls',
  'fd fdfind': '-x -X --exec --exec-batch',
  'sed gsed': '-i -I -f --in-place --file',
  'awk gawk mawk nawk': '-i -f -e -E -l --include --file --source --exec --load',
  sort: '-o --output --compress-program',
  'tree shuf iconv base64': '-o --output',
  yq: '-i --inplace --in-place',
  'tar gtar bsdtar':
    '-I -F -P --to-command --use-compress-program --checkpoint-action --info-script --new-volume-script ' +
    '--rsh-command --rmt-command --remove-files --absolute-names --recursive-unlink',
  zip: '-m -T --move --unzip-command',
  rg: '--pre --hostname-bin',
  'ag ack bat man': '--pager -P',
  split: '--filter',
  rsync:
    '-e --rsh --rsync-path --delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded --remove-source-files',
  'ssh scp sftp': '-o -F -S',
  curl: '-o -O -T -K -D -c --output --remote-name --remote-name-all --upload-file --config --dump-header --cookie-jar',
  wget: '-O -e --output-document --execute --use-askpass --post-file',
  make: '-f -E --file --makefile --eval',
  date: '-s --set',
  crontab: '-r',
  'mapfile readarray compgen complete': '-C -F -W',
  'declare typeset local': '-n -i -x',
  set: '-a -k allexport keyword',
  hash: '-p',
  enable: '-f -n',
  'npm pnpm yarn': '--script-shell --node-options --userconfig -g --global publish unpublish explore',
  go: '-exec -toolexec -vettool',
  cargo: '--config publish yank',
  'docker podman': '--privileged rm rmi prune',
  kubectl: 'delete',
  'terraform tofu': '-auto-approve -destroy destroy',
  gh: 'delete',
  'git:push': '-f -d --force --force-with-lease --delete --mirror --prune --receive-pack --exec',
  'git:reset': '--hard --merge',
  'git:checkout git:switch': '-f -B -C --force --discard-changes',
  'git:branch git:tag': '-d -D -f -M -C --delete --force',
  'git:rm git:mv': '-f -r --force',
  'git:stash': 'drop clear',
  'git:reflog': 'expire delete',
  'git:worktree git:remote': '-f --force remove rm set-url',
  'git:gc': '--prune',
  'git:update-ref': '-d',
  'git:rebase': '-x --exec',
  'git:bisect': 'run',
  'git:submodule': 'foreach deinit',
  'git:grep': '-O --open-files-in-pager',
  'git:diff git:log git:show': '--output --ext-diff',
  'git:clone': '-u -c --upload-pack --config --template',
  'git:fetch git:pull git:ls-remote git:archive': '--upload-pack --exec',
});

const GIT_OPTIONS = '-C= -c= --git-dir= --work-tree= --namespace= --config-env=';
const GIT_RECONFIGURES = /^(-c|--(config-env|exec-path|git-dir|work-tree))$/;
const GIT_OVERWRITES = tableOf({ push: /^[+:]/, checkout: /^(--|\.)$/ });
const GIT_DESTROYS = /^(clean|restore|prune|filter-branch|filter-repo|difftool|mergetool|credential.*)$/;

/** A sed script that only prints, deletes or substitutes, and so neither runs (`e`) nor writes (`w`) anything. */
const ADDRESS = String.raw`(?:\d+(?:~\d+)?|\$|\+\d+|/(?:[^/\\\n]|\\.)*/I?)`;
const SED_STEP = new RegExp(
  String.raw`[\s;}]*(?:${ADDRESS}(?:,${ADDRESS})?)? *!?(?:\{|(?:[pdqQnNPDhHgGxl=]|[sy]([/|#,:@!_])(?:(?:(?!\1)[^\\\n]|\\.)*\1){2}[gpiIm\d]*)(?=[\s;}]|$))[\s;}]*`,
  'gy',
);

function listed(risks: string | undefined, args: Arg[]): Arg[] {
  if (!risks) return [];
  const names = risks.split(' ');
  const end = args.findIndex(({ text }, index) => text === '--' && !args[index - 1]?.text.startsWith('-'));
  const hasWords = names.some((name) => !name.startsWith('-'));
  return args.filter(
    (arg, index) =>
      (arg.mayBeOption && (end === -1 || index < end)) ||
      (hasWords && index === 0 && isLive(arg)) ||
      names.some((name) => (name.startsWith('-') ? givesOption(likely(arg), name) : arg.text === name)),
  );
}

function gitRisks(args: Arg[]): Arg[] {
  const { options, rest } = leadingOptions(args, GIT_OPTIONS);
  const global = options.flatMap(({ name, arg, value = arg }) => {
    if (GIT_RECONFIGURES.test(name)) return [arg, value];
    return [arg, value].filter(
      ({ pieces, glob }) => glob || pieces.some(({ kind, quoted }) => kind !== 'text' && !quoted),
    );
  });
  const [subcommand, ...operands] = rest;
  if (!subcommand) return global;
  const { text } = subcommand;
  if (isLive(subcommand) || GIT_DESTROYS.test(text)) return [...global, subcommand];
  const onlyReads = operands.some((arg) => /^(--get.*|--list|-l|get|list)$/.test(arg.text));
  // Many settings name a program to run.
  if (text === 'config')
    return onlyReads || operands.length < 2
      ? [...global, ...operands.filter(isLive)]
      : [...global, ...operands];
  const overwriting = operands.filter((arg) => GIT_OVERWRITES.get(text)?.test(arg.text));
  return [...global, ...overwriting, ...listed(RISKS.get(`git:${text}`), operands)];
}

function sedScripts(args: Arg[]): Arg[] {
  const given = args.filter(
    (arg, index) =>
      /^(-\w*e|--e[a-z]*)$/.test(args[index - 1]?.text ?? '') || /^(-[nErsuz]*e.|--e[a-z]*=)/.test(arg.text),
  );
  const scripts =
    given.length > 0 ? given : args.filter(({ text }) => text !== '' && !/^(-|\d+$)/.test(text)).slice(0, 1);
  return scripts.filter(
    (arg) =>
      isLive(arg) ||
      (/\[[^\]]*[/|#,:@!_]/.test(arg.text.replace(/\[:\w+:\]/g, '')) && /[ewW]/.test(arg.text)) ||
      arg.text.replace(SED_STEP, '') !== '',
  );
}

export function riskyArgs({ name, args: [, ...args] }: Invocation): Arg[] {
  if (name === 'git') return gitRisks(args);
  const risky = listed(RISKS.get(name), args);
  if (name === 'sed' || name === 'gsed') return [...risky, ...sedScripts(args)];
  // Its first word may be options without a dash.
  if (name.endsWith('tar'))
    return [...risky, ...args.slice(0, 1).filter(({ text }) => /^[a-zA-Z]*[IFP]/.test(text))];
  if (name === 'make') return [...risky, ...args.filter(({ text }) => /^\w+[:+!?]*=/.test(text))];
  if (name === 'dd') return args.filter((arg) => arg.text.startsWith('of=') || arg.mayBeOption);
  if (name === 'tee') return args.filter(({ text }) => !/^(-|\/dev\/(null|stderr|stdout)$)/.test(text));
  if (name === 'uniq' || name === 'xxd')
    return leadingOptions(args, '-f= -s= -w= -l= -g=').rest.filter((arg, index) => index > 0 || isLive(arg));
  if (name === 'ssh')
    return [...risky, ...leadingOptions(args, '-i= -p= -l= -o= -F= -J= -L= -R= -D=').rest.slice(1)];
  return name === 'let' ? args : risky;
}
