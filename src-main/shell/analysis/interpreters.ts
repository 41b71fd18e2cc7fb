// Shells and interpreters, and where each takes its code from.
import { isLive, setOf, tableOf, type Arg, type Invocation, type Launch } from './invocation.ts';
import { leadingOptions, type Option } from './options.ts';

const SHELLS = setOf('bash sh dash ash zsh ksh mksh rbash');
const FOREIGN_SHELLS = setOf('fish csh tcsh nu pwsh powershell cmd');

/** What bash reads one way and a plainer shell another. */
const BASH_ONLY = /\$['[]|\[\[|(?<!\$)\(\(|&>>?\s*[^\s;|&)]+[ \t]+[^\s;|&)]|\$[=~^]|(^|\s)=\w/;

interface Interpreter {
  /** In the notation of `leadingOptions`. */
  options: string;
  /** Options whose value is code. */
  code: string;
  /** Options with which it runs something other than a file or its input. */
  instead?: string;
  /** Options that load more code. */
  loads?: string;
}

const INTERPRETERS = tableOf<Interpreter>({
  'python pypy py': { options: '-c= -m= -W= -X=', code: '-c', instead: '-m -V' },
  'node nodejs tsx ts-node bun': {
    options: '-e= -p= -r= --eval= --print= --require= --import= --loader= --input-type=',
    code: '-e -p --eval --print',
    instead: '-v --test --run',
    loads: '-r --require --import --loader',
  },
  perl: { options: '-e= -E= -I= -M? -m? -i? -F?', code: '-e -E', instead: '-v -V', loads: '-i -M -m -I' },
  ruby: { options: '-e= -r= -I= -i? -F?', code: '-e', instead: '-v', loads: '-i -r -I' },
  php: { options: '-r= -R= -d= -S= -t= -c=', code: '-r -R', instead: '-v -S -m -i', loads: '-d -c' },
  'lua luajit rscript osascript julia': { options: '-e= -l=', code: '-e', instead: '-v', loads: '-l' },
});

const interpreterOf = (name: string): Interpreter | undefined =>
  INTERPRETERS.get(name.replace(/(?<=\D)[\d.]{1,8}$/, ''));

export const isInterpreter = (name: string): boolean => interpreterOf(name) !== undefined;

const isStandardInput = (file: Arg | undefined): boolean =>
  !file || /^(-|\/dev\/(stdin|fd\/\d+)|\/proc\/self\/fd\/\d+)$/.test(file.text);

function fromFile(file: Arg | undefined, guarded: Arg[]): Launch {
  if (!file || isStandardInput(file)) return { commands: [], guarded, readsCode: true };
  return { commands: [], guarded: isLive(file) ? [...guarded, file] : guarded, file };
}

function shellLaunch({ name, args }: Invocation): Launch {
  let next = 1;
  const options: Arg[] = [];
  for (let arg; (arg = args[next]) && /^[-+]/.test(arg.text);) {
    next++;
    if (arg.text === '--' || arg.text === '-') break;
    const valued = arg.text.startsWith('--')
      ? Number(arg.text.endsWith('file'))
      : arg.text.replace(/[^oO]/g, '').length;
    options.push(...args.slice(next - 1, (next += valued)));
  }
  const has = (pattern: RegExp): boolean => options.some(({ text }) => pattern.test(text));
  const guarded = options.filter(
    ({ text }) => !/^([-+][ceuxvnlso]+|--login|--norc|--noprofile|pipefail|errexit|nounset)$/.test(text),
  );
  if (has(/^--(version|help)$/)) return { commands: [], guarded: [] };
  const operand = args[next];
  const own = args.slice(1, next);
  const shifts =
    own.some(isLive) ||
    (operand?.mayBeOption === true &&
      /^(\$\{?\w+\}?|\$\(.*\))$/s.test(operand.text) &&
      !has(/^[-+]\w*c/) &&
      args.length > next + 1);
  const opaque = shifts ? `the options of ${name} are computed` : undefined;
  if (!has(/^[-+]\w*c/)) return { ...fromFile(has(/^-\w*s/) ? undefined : operand, guarded), opaque };
  const differs = name !== 'bash' && BASH_ONLY.test(operand?.text ?? '');
  return {
    commands: [],
    guarded,
    script: operand,
    transparent: true,
    opaque: differs ? `${name} may read its script otherwise than bash` : opaque,
  };
}

function foreignLaunch({ name, args }: Invocation): Launch {
  const at = args.findIndex(({ text }) => /^(-\w?c|--?command|-e(nc\w*)?|\/+[ck])$/i.test(text));
  const file = args.slice(1).find(({ text }) => !text.startsWith('-'));
  if (at === -1)
    return /^--?version$/i.test(args[1]?.text ?? '') ? { commands: [], guarded: [] } : fromFile(file, []);
  return { commands: [], guarded: [], script: args[at + 1], opaque: `${name} has a syntax of its own` };
}

function codeLaunch({ args }: Invocation, interpreter: Interpreter): Launch {
  const { options: all, rest } = leadingOptions(args.slice(1), interpreter.options);
  // What follows a module's name belongs to the module.
  const module = all.findIndex(({ name }) => name === '-m');
  const options = module === -1 ? all : all.slice(0, module + 1);
  const among = (names = ''): Option[] => options.filter(({ name }) => names.split(' ').includes(name));
  const coded = among(interpreter.code);
  const guarded = [...coded, ...among(interpreter.loads)].flatMap(({ arg, value }) =>
    value ? [arg, value] : [arg],
  );
  const [first] = coded;
  // In `node -pe CODE`, the value of -p is not the code.
  if (first)
    return {
      commands: [],
      guarded,
      code: first.arg.text === '-pe' && first.name === '-p' ? rest[0] : first.value,
    };
  if (among(`${interpreter.instead} --version --help -h`).length > 0) return { commands: [], guarded };
  return fromFile(rest[0], guarded);
}

export function interpreterLaunch(invocation: Invocation): Launch | undefined {
  const { name, args } = invocation;
  if (SHELLS.has(name)) return shellLaunch(invocation);
  if (FOREIGN_SHELLS.has(name)) return foreignLaunch(invocation);
  if (name === 'source' || name === '.') return fromFile(args[args[1]?.text === '--' ? 2 : 1], []);
  if (name === 'deno' && args[1]?.text === 'eval')
    return { commands: [], guarded: args.slice(1), code: args.at(-1) };
  if (/^[gmn]?awk$/.test(name)) {
    const { options, rest } = leadingOptions(args.slice(1), '-F= -v= -f=');
    const code = options.some((option) => option.name === '-f') ? undefined : rest[0];
    const acts =
      code &&
      (isLive(code) || /system|getline|@|\|&|(?<!\|)\|(?!\|)|\bprintf?\b[^;}]{0,200}>/.test(code.text));
    return acts ? { commands: [], guarded: [code], code } : undefined;
  }
  const interpreter = interpreterOf(name);
  return interpreter && codeLaunch(invocation, interpreter);
}
