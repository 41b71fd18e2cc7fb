// Programs that run another command, and where in their arguments that command is.
import { isLive, literal, tableOf, type Arg, type Invocation, type Launch } from './invocation.ts';
import { leadingOptions, type LeadingOptions } from './options.ts';

interface Wrapper {
  /** In the notation of `leadingOptions`. */
  options?: string;
  /** How many operands come before the command. */
  operands?: number;
  /** It takes NAME=value before the command. */
  assigns?: boolean;
  transparent?: boolean;
  runner?: boolean;
  /** Options that an allow rule has to spell out. */
  guarded?: string;
  /** Options with which it runs nothing. */
  inert?: string;
  /** Options whose value is shell code, or the folder to run in. */
  script?: string;
  folder?: string;
  /** It joins the command's words and gives them to a shell. */
  joins?: boolean;
  /** With no command, it starts a shell. */
  shell?: boolean;
}

const WRAPPERS = tableOf<Wrapper>({
  env: {
    options: '-i -0 -v -u= -C= -S= --ignore-environment --null --unset= --chdir= --split-string=',
    guarded: '-i -u -C -S --ignore-environment --unset --chdir --split-string',
    script: '-S --split-string',
    folder: '-C --chdir',
    assigns: true,
    transparent: true,
  },
  command: { options: '-p -v -V', inert: '-v -V', transparent: true },
  'builtin nohup': { transparent: true },
  exec: { options: '-c -l -a=', guarded: '-c -l -a', transparent: true },
  eval: { joins: true, transparent: true },
  time: {
    options: '-p -v -l -a -f= -o= --verbose --portability --append --format= --output=',
    guarded: '-o --output',
    assigns: true,
    transparent: true,
  },
  'timeout gtimeout': {
    options: '-v -k= -s= --foreground --preserve-status --verbose --kill-after= --signal=',
    operands: 1,
    transparent: true,
  },
  nice: { options: '-n= --adjustment=', transparent: true },
  stdbuf: { options: '-i= -o= -e= --input= --output= --error=', transparent: true },
  xargs: {
    options:
      '-0 -r -t -p -x -o -a= -d= -E= -I= -J= -L= -n= -P= -s= -R= -S= -e? -i? -l? --null --no-run-if-empty --verbose ' +
      '--interactive --show-limits --exit --arg-file= --delimiter= --max-args= --max-procs= --max-chars= --max-lines? --replace? --eof?',
    guarded: '-a --arg-file',
    transparent: true,
  },
  parallel: {
    options:
      '-0 -k -m -X -u -v -r -j= -P= -n= -N= -L= --null --keep-order --bar --eta --tag --pipe --will-cite --line-buffer --jobs= --halt=',
    joins: true,
    shell: true,
  },
  watch: {
    options: '-t -b -e -g -c -p -x -d? -n= --no-title --color --exec --differences? --interval=',
    joins: true,
  },
  sudo: {
    options:
      '-A -b -E -H -i -k -K -l -n -P -S -s -v -u= -g= -p= -C= -D= -T= --login --shell --non-interactive --preserve-env? --user= --group= --chdir=',
    inert: '-l -v -K',
    folder: '-D --chdir',
    assigns: true,
    shell: true,
  },
  'doas pkexec': { options: '-n -s -u= --user=', shell: true },
  'su runuser': {
    options: '-l -m -p -c= -s= -u= -g= --login --command= --shell= --user=',
    script: '-c --command',
    operands: 1,
    shell: true,
  },
  script: {
    options: '-a -e -f -q -c= --quiet --return --command=',
    script: '-c --command',
    operands: 1,
    shell: true,
  },
  flock: {
    options: '-s -x -n -u -o -F -w= -E= -c= --shared --exclusive --nonblock --timeout= --command=',
    script: '-c --command',
    operands: 1,
  },
  setsid: { options: '-c -f -w --ctty --fork --wait' },
  ionice: { options: '-t -c= -n= -p= --class= --classdata=', inert: '-p' },
  'taskset chrt': { options: '-a -b -c -f -i -o -r -p --cpu-list', inert: '-p', operands: 1 },
  chroot: { options: '--userspec= --groups=', operands: 1, shell: true },
  unshare: {
    options: '-c -f -i -m -n -p -r -u -U --fork --net --pid --user --mount --map-root-user --mount-proc',
    shell: true,
  },
  'strace ltrace': { options: '-c -f -q -r -t -T -v -y -e= -o= -p= -s=', guarded: '-o -p' },
  caffeinate: { options: '-d -i -m -s -u -t= -w=' },
  'busybox toybox unbuffer chronic fakeroot winpty': {},
  'xvfb-run': { options: '-a -l -n= -s= -w= --auto-servernum --server-args= --server-num=', runner: true },
  'cross-env': { assigns: true, runner: true },
  'npx bunx pnpx npm:exec npm:x pnpm:exec pnpm:dlx yarn:exec yarn:dlx bun:x': {
    options: '-y -q -p= -c= -w= --yes --no --no-install --quiet --package= --call= --workspace=',
    guarded: '-p -c --package --call',
    script: '-c --call',
    runner: true,
  },
  'uvx uv:run poetry:run pipenv:run pipx:run pdm:run hatch:run bundle:exec conda:run micromamba:run': {
    options:
      '-q -n= -p= --frozen --locked --no-sync --with= --from= --python= --project= --package= --extra= --group= --name=',
    guarded: '--with --from --python -p',
    runner: true,
  },
});

/** Arguments joined into shell code. */
function joined(args: Arg[]): Arg {
  return {
    ...literal(args.map(({ text }) => text).join(' ')),
    value: args.map(({ value, text }) => value ?? text).join(' '),
    dynamic: args.some(isLive),
    sources: args.flatMap(({ sources }) => sources),
  };
}

/** The argument, with a placeholder in it that the wrapper fills. */
const filled = (arg: Arg, sources: Invocation[], mayBeOption: boolean): Arg => ({
  ...arg,
  value: undefined,
  dynamic: true,
  mayBeOption: arg.mayBeOption || mayBeOption,
  sources,
});

function withInput(command: Arg[], { options }: LeadingOptions, { input }: Invocation): Arg[] {
  const replacing = options.find(({ name }) => ['-I', '-i', '-J', '--replace'].includes(name));
  if (!replacing) return [...command, filled(literal('{}'), input.sources, true)];
  const mark = replacing.value?.text ?? '{}';
  return command.map((arg, index) => {
    // Only a mark that is the whole name is meant for the program; GNU xargs leaves even that alone.
    if (index === 0 ? arg.text !== mark : !arg.text.includes(mark)) return arg;
    return filled(arg, input.sources, arg.text.startsWith(mark) || arg.text.startsWith('-'));
  });
}

/** GNU parallel quotes what it fills in, so each placeholder is like one quoted variable. */
function parallelScript(command: Arg[]): Arg {
  const end = command.findIndex(({ text }) => text.startsWith(':::'));
  const script = joined(end === -1 ? command : command.slice(0, end));
  const marked = script.text.replace(/\{[\d./#%]*\}/g, '"$$1"');
  const text = marked === script.text ? `${marked} "$1"` : marked;
  const isUnclear = /\{=/.test(text) || (marked !== script.text && /['"]/.test(script.text));
  return { ...script, text, value: text, dynamic: script.dynamic || isUnclear };
}

export function wrapperLaunch(invocation: Invocation): Launch | undefined {
  const { name, args } = invocation;
  const subcommand = WRAPPERS.get(`${name}:${args[1]?.text}`);
  const wrapper = subcommand ?? WRAPPERS.get(name);
  if (!wrapper) return undefined;
  const known = `${wrapper.options ?? ''} --help --version`;
  const given = args.slice(subcommand ? 2 : 1).filter(({ text }, index) => index > 0 || text !== '-');
  const leading = leadingOptions(given, known);
  let command = leading.rest.slice(wrapper.operands);
  if (wrapper.script && wrapper.operands) {
    const later = leadingOptions(command, known);
    leading.options.push(...later.options);
    leading.unknown ??= later.unknown;
    command = leading.options.some((option) => name === 'runuser' && option.name === '-u')
      ? leading.rest
      : later.rest;
  }
  const among = (names = ''): LeadingOptions['options'] =>
    leading.options.filter((option) => names.split(' ').includes(option.name));
  const { transparent, runner } = wrapper;
  if (among(`${wrapper.inert} --help --version`).length > 0)
    return { commands: [], guarded: [], transparent };

  const assigned = wrapper.assigns ? command.findIndex(({ text }) => !/^[^=$`]+=/.test(text)) : 0;
  const assignments = command.splice(0, assigned === -1 ? command.length : assigned);
  const own = args.slice(1, args.length - command.length);
  const dash = own.filter(({ text }, index) => index === 0 && text === '-');
  const launch: Launch = {
    commands: [],
    guarded: [
      ...assignments,
      ...dash,
      ...among(wrapper.guarded).map(({ arg }) => arg),
      ...own.filter(isLive),
    ],
    own: runner ? [] : own,
    transparent,
    runner: runner && !leading.unknown,
    folder: among(wrapper.folder)[0]?.value,
    opaque:
      leading.unknown && !runner ? `${name} has an option that is not known, ${leading.unknown}` : undefined,
  };
  const script = among(wrapper.script).at(-1)?.value;
  if (script && name === 'env')
    return {
      ...launch,
      script: joined([script, ...command]),
      opaque: 'env -S splits words by rules of its own',
    };
  if (script) return { ...launch, script, own: [] };
  if (command.length === 0) return { ...launch, readsCode: wrapper.shell, transparent: name === 'exec' };
  if (wrapper.joins) return { ...launch, script: (name === 'parallel' ? parallelScript : joined)(command) };
  return { ...launch, commands: [name === 'xargs' ? withInput(command, leading, invocation) : command] };
}

/** `find -exec … ;` and `fd -x …` */
export function finderLaunch(invocation: Invocation): Launch | undefined {
  const { name, args } = invocation;
  const starts = name === 'find' ? /^-(exec|ok)(dir)?$/ : /^(-x|-X|--exec|--exec-batch)$/;
  const commands: Arg[][] = [];
  let command: Arg[] | undefined;
  for (const arg of args) {
    if (!command) {
      if (starts.test(arg.text)) commands.push((command = []));
    } else if (arg.text === ';' || (arg.text === '+' && command.at(-1)?.text === '{}')) command = undefined;
    else command.push(/\{[./]*\}/.test(arg.text) ? filled(arg, [invocation], false) : arg);
  }
  if (commands.length === 0) return undefined;
  // A variable could be the `;` that ends one command, and what follows it would be more actions.
  const guarded = commands.flat().filter((arg) => arg.dynamic && args.includes(arg));
  return { commands: commands.filter((words) => words.length > 0), guarded };
}

/** `trap CODE SIGNAL` and `alias NAME=CODE` keep code for later. */
export function laterLaunch({ name, args }: Invocation): Launch | undefined {
  const { rest } = leadingOptions(args.slice(1), '');
  const [first] = rest;
  if (name === 'trap') {
    const isCode = first && (rest.length > 1 || isLive(first)) && first.text !== '-';
    return { commands: [], guarded: [], script: isCode ? first : undefined, transparent: true };
  }
  const bodies = rest.flatMap((arg) =>
    arg.text.includes('=')
      ? [{ ...arg, value: undefined, text: `${arg.text.replace(/^[^=]*=/, '')}\n` }]
      : [],
  );
  return { commands: [], guarded: rest, script: bodies.length > 0 ? joined(bodies) : undefined };
}
